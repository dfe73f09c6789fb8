-- The tables of redis-mq. Times are microseconds since 1970. Safe to run again.

-- For outbox.enabled: writes that have committed and are not yet in Redis.
CREATE TABLE IF NOT EXISTS redis_mq_outbox (
    id           BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    row_format   SMALLINT NOT NULL,
    destination  BIGINT NOT NULL,
    lane         BIGINT NOT NULL,
    queue_kind   VARCHAR(16) NOT NULL,
    queue_key    TEXT NOT NULL,
    verb         VARCHAR(32) NOT NULL,
    delay_micros BIGINT,
    due_at       BIGINT,
    written_at   BIGINT NOT NULL,
    body         BYTEA NOT NULL
);

-- For outbox.enabled: which instance is relaying.
CREATE TABLE IF NOT EXISTS redis_mq_outbox_turn (
    id         SMALLINT PRIMARY KEY,
    holder     VARCHAR(64) NOT NULL,
    expires_at BIGINT NOT NULL
);

-- For idempotency.store: jdbc: the keys that are finished.
CREATE TABLE IF NOT EXISTS redis_mq_idempotency (
    key_hash   VARCHAR(64) COLLATE "C" PRIMARY KEY,
    expires_at BIGINT NOT NULL
);
CREATE INDEX IF NOT EXISTS redis_mq_idempotency_expiry ON redis_mq_idempotency (expires_at);
