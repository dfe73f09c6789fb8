package io.redismq.internal.feature.outbox;

import io.redismq.internal.jdbc.Database;
import io.redismq.internal.spi.Micros;
import io.redismq.internal.spi.Outgoing;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The SQL of the outbox. A row is deleted once it is sent, so no position is kept that a late commit could miss. */
final class OutboxTable {
    static final String NAME = "redis_mq_outbox";
    static final int BATCH = 500;

    // Larger bodies are read one at a time, which bounds a batch's memory.
    private static final int INLINE_BYTES = 8192;

    /** A committed row, and its age when it was read. */
    record Waiting(long id, Row row, Duration age, long readAt) {}

    private final Database database;

    OutboxTable(Database database) {
        this.database = database;
    }

    void insert(Row row) {
        database.inTransaction("""
                        INSERT INTO redis_mq_outbox (row_format, destination, lane, queue_kind, queue_key, verb,
                                                     delay_micros, due_at, body, written_at)
                        VALUES (:format, :destination, :lane, :kind, :queue, :verb, :delay, :dueAt, :body, NOW_MICROS)
                        """)
                .param("format", row.format())
                .param("destination", row.destination())
                .param("lane", row.lane())
                .param("kind", row.kind())
                .param("queue", row.queue())
                .param("verb", row.verb())
                .param("delay", row.delayMicros(), Types.BIGINT)
                .param("dueAt", row.dueAtMicros(), Types.BIGINT)
                .param("body", row.body())
                .update();
    }

    boolean hasAny(Set<Long> paused) {
        return !database.alone("SELECT id " + oldestExcept(paused, 1))
                .query()
                .singleColumn()
                .isEmpty();
    }

    /** The oldest rows of the destinations and lanes that are not paused. */
    List<Waiting> oldest(Set<Long> paused) {
        return database.alone("""
                        SELECT id, row_format, destination, lane, queue_kind, queue_key, verb, delay_micros, due_at,
                               CASE WHEN OCTET_LENGTH(body) <= %d THEN body END AS body, NOW_MICROS - written_at AS age
                        """.formatted(INLINE_BYTES) + oldestExcept(paused, BATCH))
                .query((result, index) -> read(result))
                .list();
    }

    /** The write, with its delay counted from when the row was written; empty if someone has deleted the row. */
    Optional<Outgoing> load(Waiting waiting) {
        return Optional.ofNullable(waiting.row().body())
                .or(() -> database.alone("SELECT body FROM redis_mq_outbox WHERE id = :id")
                        .param("id", waiting.id())
                        .query((result, index) -> result.getBytes(1))
                        .optional())
                .map(waiting.row()::toOutgoing)
                .map(outgoing -> outgoing.after(waiting.age().plusNanos(System.nanoTime() - waiting.readAt())));
    }

    void delete(List<Long> ids) {
        database.deleteAlone(NAME, "id", ids, "TRUE");
    }

    /** The numbers go into the text, since drivers limit how many parameters a statement has. */
    private static String oldestExcept(Set<Long> paused, int limit) {
        String numbers = paused.stream().map(String::valueOf).collect(Collectors.joining(","));
        String filter =
                paused.isEmpty() ? "" : " WHERE destination NOT IN (" + numbers + ") AND lane NOT IN (" + numbers + ")";
        return "FROM redis_mq_outbox" + filter + " ORDER BY id LIMIT " + limit;
    }

    private static Waiting read(ResultSet result) throws SQLException {
        var row = new Row(
                result.getInt("row_format"),
                result.getLong("destination"),
                result.getLong("lane"),
                result.getString("queue_kind"),
                result.getString("queue_key"),
                result.getString("verb"),
                result.getObject("delay_micros", Long.class),
                result.getObject("due_at", Long.class),
                result.getBytes("body"));
        Duration age = Micros.toDuration(Math.max(0, result.getLong("age")));
        return new Waiting(result.getLong("id"), row, age, System.nanoTime());
    }
}
