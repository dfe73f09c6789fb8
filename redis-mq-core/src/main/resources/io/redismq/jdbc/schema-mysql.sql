-- The tables of redis-mq for MySQL and MariaDB. Times are microseconds since 1970. Safe to run again.

-- For outbox.enabled: writes that have committed and are not yet in Redis.
CREATE TABLE IF NOT EXISTS redis_mq_outbox (
    id           BIGINT AUTO_INCREMENT PRIMARY KEY,
    row_format   SMALLINT NOT NULL,
    destination  BIGINT NOT NULL,
    lane         BIGINT NOT NULL,
    queue_kind   VARCHAR(16) NOT NULL,
    queue_key    MEDIUMTEXT NOT NULL,
    verb         VARCHAR(32) NOT NULL,
    delay_micros BIGINT,
    due_at       BIGINT,
    written_at   BIGINT NOT NULL,
    body         LONGBLOB NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- For outbox.enabled: which instance is relaying.
CREATE TABLE IF NOT EXISTS redis_mq_outbox_turn (
    id         SMALLINT PRIMARY KEY,
    holder     VARCHAR(64) NOT NULL,
    expires_at BIGINT NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- For idempotency.store: jdbc: the keys that are finished.
CREATE TABLE IF NOT EXISTS redis_mq_idempotency (
    key_hash   VARBINARY(64) PRIMARY KEY,
    expires_at BIGINT NOT NULL,
    INDEX redis_mq_idempotency_expiry (expires_at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
