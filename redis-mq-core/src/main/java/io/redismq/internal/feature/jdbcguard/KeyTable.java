package io.redismq.internal.feature.jdbcguard;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import com.google.common.hash.Hashing;
import io.redismq.internal.jdbc.Database;
import io.redismq.internal.spi.Micros;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The SQL of the finished keys. */
final class KeyTable {
    static final String NAME = "redis_mq_idempotency";

    private static final int STEP = 500;
    // How long a worker waits for another transaction that holds the same key.
    private static final int CONTENTION_SECONDS = 2;

    private final Database database;

    KeyTable(Database database) {
        this.database = database;
    }

    /** A hash fits any index, and no collation takes two of them for the same. */
    static String hash(String scope, String key) {
        return Hashing.sha256()
                .hashString(scope.length() + ":" + scope + ":" + key, UTF_8)
                .toString();
    }

    /** Which of these keys the transaction can see. */
    Set<String> recorded(Collection<String> hashes) {
        Set<String> found = new HashSet<>();
        for (List<String> some : Lists.partition(List.copyOf(hashes), STEP)) {
            database.inTransaction("SELECT key_hash FROM redis_mq_idempotency WHERE key_hash IN (:hashes)")
                    .param("hashes", some)
                    .query(result -> {
                        found.add(result.getString(1));
                    });
        }
        return found;
    }

    /** Inserts in sorted order, so that two batches with keys in common cannot deadlock. */
    void record(Collection<String> hashes, Duration retention) {
        for (List<String> some : Lists.partition(hashes.stream().sorted().toList(), STEP)) {
            Map<String, Object> values = Database.named(some);
            String rows = values.keySet().stream()
                    .map(name -> "(:" + name + ", NOW_MICROS + :retention)")
                    .collect(Collectors.joining(","));
            database.inTransaction("INSERT INTO redis_mq_idempotency (key_hash, expires_at) VALUES " + rows)
                    .params(values)
                    .param("retention", Micros.of(retention))
                    .withQueryTimeout(CONTENTION_SECONDS)
                    .update();
        }
    }

    /** Deletes a bounded number of keys past their retention, and says whether there may be more. */
    boolean sweep() {
        List<String> expired = database.alone("SELECT key_hash FROM redis_mq_idempotency"
                        + " WHERE expires_at < NOW_MICROS ORDER BY expires_at LIMIT " + STEP)
                .query((result, index) -> result.getString(1))
                .list();
        // Another instance may have swept a key, and a listener recorded it anew.
        database.deleteAlone(NAME, "key_hash", expired, "expires_at < NOW_MICROS");
        return expired.size() == STEP;
    }
}
