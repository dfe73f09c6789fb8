package io.redismq.internal.feature.admin;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import io.redismq.QueueName;
import io.redismq.QueuedMessage;
import io.redismq.RedisMqAdmin;
import io.redismq.RedisMqAdmin.Page;
import io.redismq.internal.redis.Redis;
import io.redismq.internal.redis.Reply;
import io.redismq.internal.redis.Request;
import io.redismq.internal.spi.Envelope;
import io.redismq.internal.spi.Micros;
import io.redismq.internal.store.StoredRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Pages through a queue's messages.
 *
 * @param readable the size of the largest record that may leave Redis
 */
record Browser(Redis redis, int readable) {

    private static final int PAGE_BYTES = 1 << 20;

    Page browse(List<Place> places, QueuedMessage.State state, @Nullable String from, int limit) {
        checkArgument(
                limit >= 1 && limit <= RedisMqAdmin.MAX_PAGE_SIZE,
                "The limit is %s, but must be between 1 and %s",
                limit,
                RedisMqAdmin.MAX_PAGE_SIZE);
        List<Part> parts = places.stream()
                .flatMap(place -> sections(state, place).stream().map(section -> new Part(place, section)))
                .toList();
        List<QueuedMessage> messages = new ArrayList<>();
        long bytes = 0;
        Cursor cursor = from == null ? Cursor.START : Cursor.parse(from, state);
        while (cursor.part() < parts.size()) {
            // With no room left, the script only tells whether another page would hold anything.
            int room = bytes < PAGE_BYTES ? limit - messages.size() : 0;
            Part part = parts.get(cursor.part());
            Reply reply = step(part, cursor, room);
            boolean more = reply.flag();
            List<byte[]> position = new ArrayList<>();
            for (long left = reply.number(); left > 0; left--) {
                position.add(reply.bytes());
            }
            while (reply.hasNext()) {
                QueuedMessage message = read(reply, part.place().shard().queue());
                messages.add(message);
                bytes += weight(message);
            }
            cursor = more ? new Cursor(cursor.part(), position) : cursor.nextPart();
            if (more && (messages.size() == limit || bytes >= PAGE_BYTES)) {
                return new Page(List.copyOf(messages), cursor.format(state));
            }
        }
        return new Page(List.copyOf(messages), null);
    }

    private Reply step(Part part, Cursor cursor, int room) {
        Request request = part.place()
                .request()
                .with("section", part.section())
                .with("position", cursor.position())
                .with("limit", room)
                .with("readable", readable);
        return redis.await(part.place().inspect("browse", request));
    }

    /** The functions of the script that hold messages in this state. */
    private static List<String> sections(QueuedMessage.State state, Place place) {
        return switch (state) {
            case WAITING -> place.isGuest() ? List.of("due", "unread") : List.of("due", "unread", "dueSends");
            case IN_FLIGHT -> List.of("pending", "leased");
            case BLOCKED -> List.of("lanes");
            case SCHEDULED -> place.isGuest() ? List.of("later") : List.of("later", "laterSends");
            case DEAD -> place.isGuest() ? List.of() : List.of("dead");
        };
    }

    private static QueuedMessage read(Reply reply, QueueName queue) {
        String field = textOrNull(reply);
        byte[] record = reply.bytesOrNull();
        StoredRecord stored = record == null ? null : StoredRecord.read(record);
        Envelope envelope = stored == null ? Envelope.of(new byte[0]) : stored.openLeniently(queue.kind());
        String messageId = envelope.id();
        if (messageId == null && stored != null) {
            messageId = stored.id().isEmpty() ? field : stored.id();
        }
        long size = reply.number();
        boolean truncated = reply.flag() && size > 0;
        long time = reply.number();
        return new QueuedMessage(
                field,
                messageId,
                envelope.messageKey(),
                envelope.headers(),
                Objects.requireNonNullElse(envelope.payload(), new byte[0]),
                envelope.fields(),
                size,
                truncated,
                stored == null ? 0 : stored.failures(),
                time < 0 ? null : Micros.toInstant(time),
                textOrNull(reply),
                textOrNull(reply));
    }

    private static long weight(QueuedMessage message) {
        long fields = message.fields().entrySet().stream()
                .mapToLong(field -> field.getKey().length() + field.getValue().length)
                .sum();
        long headers = message.headers().entrySet().stream()
                .mapToLong(
                        header -> header.getKey().length() + header.getValue().length())
                .sum();
        return fields
                + headers
                + message.payload().length
                + Strings.nullToEmpty(message.cause()).length()
                + Strings.nullToEmpty(message.stackTrace()).length();
    }

    private static @Nullable String textOrNull(Reply reply) {
        byte[] bytes = reply.bytesOrNull();
        return bytes == null ? null : new String(bytes, UTF_8);
    }

    private record Part(Place place, String section) {}
}
