import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { Sql } from './sql.js';

/** Single statements outside a transaction. Each borrows a connection from the current role's pool. */
@Injectable()
export class Database extends Sql {
  constructor(dataSource: DataSource) {
    super(dataSource.manager);
  }
}
