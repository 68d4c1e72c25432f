# One machine: MySQL, Kafka and every role of Openrun. Settings come from docker/.env; see docs/running.md.
name: openrun

services:
  app:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    # Carries the gateway's keys and any other setting.
    env_file:
      - path: .env
        required: false
    environment:
      DATABASE_URL: mysql://openrun:${MYSQL_PASSWORD:?set it in docker/.env}@mysql:3306/openrun
      KAFKA_BROKERS: kafka:9092
      JWT_SECRET: ${JWT_SECRET:?set it in docker/.env}
      PAYMENT_GATEWAY: ${PAYMENT_GATEWAY:?set it in docker/.env}
      HOST: 0.0.0.0
      PORT: 3000
    ports:
      - 127.0.0.1:${PORT:-3000}:3000
    depends_on:
      mysql:
        condition: service_healthy
      kafka:
        condition: service_healthy
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    stop_grace_period: 30s
    restart: unless-stopped

  mysql:
    image: mysql:8.4
    environment:
      MYSQL_DATABASE: openrun
      MYSQL_USER: openrun
      MYSQL_PASSWORD: ${MYSQL_PASSWORD:?set it in docker/.env}
      MYSQL_RANDOM_ROOT_PASSWORD: 'yes'
    volumes:
      - mysql:/var/lib/mysql
    healthcheck:
      # A login over TCP: while the image initialises, a temporary server answers on the socket alone.
      test: MYSQL_PWD="$$MYSQL_PASSWORD" mysql --host=127.0.0.1 --user=openrun --execute='SELECT 1' openrun
      interval: 5s
      start_period: 2m
    stop_grace_period: 1m
    restart: unless-stopped

  kafka:
    image: apache/kafka:4.4.0
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: 'false'
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
    volumes:
      - kafka:/var/lib/kafka/data
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-topics.sh, --bootstrap-server, 'kafka:9092', --list]
      interval: 30s
      start_period: 2m
    stop_grace_period: 1m
    restart: unless-stopped

volumes:
  mysql:
  kafka:
