package io.redismq.samples.shop;

import org.springframework.jdbc.core.simple.JdbcClient;

/** The books: committed orders against charges. */
record Audit(int orders, int uncharged, int chargedTwice, int chargedWithoutOrder) {
    static Audit of(JdbcClient jdbc) {
        return jdbc.sql("""
                        SELECT COALESCE(SUM(ordered), 0),
                               COUNT(*) FILTER (WHERE charged = 0),
                               COUNT(*) FILTER (WHERE charged > 1),
                               COUNT(*) FILTER (WHERE ordered = 0)
                        FROM (SELECT SUM(o) AS ordered, SUM(c) AS charged
                              FROM (SELECT id, 1 AS o, 0 AS c FROM orders
                                    UNION ALL SELECT order_id, 0, 1 FROM charges) entries
                              GROUP BY id) books
                        """)
                .query((row, index) -> new Audit(row.getInt(1), row.getInt(2), row.getInt(3), row.getInt(4)))
                .single();
    }

    boolean balances() {
        return uncharged + chargedTwice + chargedWithoutOrder == 0;
    }
}
