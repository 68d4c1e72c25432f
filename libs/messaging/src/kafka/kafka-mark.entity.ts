import { Column, Entity, PrimaryColumn } from 'typeorm';

@Entity('kafka_marks')
export class KafkaMark {
  @PrimaryColumn('varchar') prefix!: string;
  @Column('bigint') mark!: number;
}
