CREATE TABLE IF NOT EXISTS orders (
    id    VARCHAR(36) PRIMARY KEY,
    cents INTEGER NOT NULL
);

-- No unique constraint, so that a second charge would show.
CREATE TABLE IF NOT EXISTS charges (
    order_id VARCHAR(36) NOT NULL,
    cents    INTEGER NOT NULL
);
