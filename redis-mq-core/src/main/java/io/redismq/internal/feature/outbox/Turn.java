package io.redismq.internal.feature.outbox;

import io.redismq.internal.jdbc.Database;
import io.redismq.internal.spi.Micros;
import io.redismq.internal.spi.Tokens;
import java.time.Duration;
import org.springframework.dao.DuplicateKeyException;

/** The right to relay, which one instance has at a time. It is a lease, so a dead or frozen relay loses it. */
final class Turn {
    static final String TABLE = "redis_mq_outbox_turn";

    private static final Duration RENEW_AFTER = Duration.ofSeconds(1);
    private static final Duration MARGIN = Duration.ofSeconds(2);

    private final Database database;
    private final String owner = Tokens.next();
    private final long leaseMicros;
    private long confirmedAt;

    /** The lease outlasts any send that starts under it. */
    Turn(Database database, Duration sendTimeout) {
        this.database = database;
        this.leaseMicros = Micros.of(sendTimeout.plus(RENEW_AFTER).plus(MARGIN));
    }

    boolean take() {
        return extendIf("holder = :owner OR expires_at < NOW_MICROS") || (createRow() && take());
    }

    /** False once another relay has had the turn, and so may have sent the rows in hand. */
    boolean keep() {
        return System.nanoTime() - confirmedAt < RENEW_AFTER.toNanos() || extendIf("holder = :owner");
    }

    void release() {
        database.alone("UPDATE redis_mq_outbox_turn SET expires_at = 0 WHERE id = 1 AND holder = :owner")
                .param("owner", owner)
                .update();
    }

    private boolean extendIf(String condition) {
        long askedAt = System.nanoTime();
        int changed = database.alone("UPDATE redis_mq_outbox_turn SET holder = :owner, expires_at = NOW_MICROS + :lease"
                        + " WHERE id = 1 AND (" + condition + ")")
                .param("owner", owner)
                .param("lease", leaseMicros)
                .update();
        if (changed > 0) {
            confirmedAt = askedAt;
        }
        return changed > 0;
    }

    /** The schema holds no data, so that emptying the tables breaks nothing. */
    private boolean createRow() {
        try {
            return database.alone("SELECT id FROM redis_mq_outbox_turn")
                            .query()
                            .singleColumn()
                            .isEmpty()
                    && database.alone("INSERT INTO redis_mq_outbox_turn (id, holder, expires_at) VALUES (1, '', 0)")
                                    .update()
                            > 0;
        } catch (DuplicateKeyException anotherWasFirst) {
            return false;
        }
    }
}
