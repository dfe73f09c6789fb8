package io.redismq.internal.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import io.lettuce.core.cluster.SlotHash;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The Redis keys that a script may name, by role. All share the slot of one base key, which stays as the user
 * wrote it.
 */
public final class Keys {

    private static final Supplier<int[]> TAGS = Suppliers.memoize(Keys::findTags);

    private final String base;
    private final String prefix;
    private final int slot;
    private final Map<String, byte[]> names = new HashMap<>();

    /** The base key has the role {@code source}. */
    public Keys(String base) {
        this.base = base;
        this.slot = SlotHash.getSlot(base.getBytes(UTF_8));
        boolean plain = base.indexOf('{') < 0 && base.indexOf('}') < 0;
        // Braces in the base would end a tag early, so a number of the same slot stands in for it.
        this.prefix =
                plain ? "{" + base + "}:mq:" : tagOf(slot) + ":" + base.getBytes(UTF_8).length + ":" + base + ":mq:";
        names.put("source", base.getBytes(UTF_8));
    }

    /** The key of one of {@code count} partitions, whose slots are evenly spaced. */
    public static String partition(String key, int index, int count) {
        return tagOf((2 * index + 1) * (SlotHash.SLOT_COUNT / 2) / count) + key + ":" + index;
    }

    /** Adds roles that belong to the base key, or to one owner of it, such as a consumer group. */
    public Keys with(@Nullable String owner, String... roles) {
        for (String role : roles) {
            names.put(role, (prefix + role + (owner == null ? "" : ":" + owner)).getBytes(UTF_8));
        }
        return this;
    }

    public String name(String role) {
        return new String(bytes(role), UTF_8);
    }

    byte[] bytes(String role) {
        byte[] name = names.get(role);
        if (name == null) {
            throw new IllegalArgumentException(base + " has no key for the role " + role);
        }
        return name;
    }

    /** A key in the slot that never exists. */
    byte[] fence() {
        return (prefix + "fence").getBytes(UTF_8);
    }

    int slot() {
        return slot;
    }

    private static String tagOf(int slot) {
        return "{" + TAGS.get()[slot] + "}";
    }

    /** For each slot, the smallest decimal number that hashes to it. */
    private static int[] findTags() {
        int[] tags = new int[SlotHash.SLOT_COUNT];
        for (int number = 109_757; number >= 0; number--) {
            tags[SlotHash.getSlot(Integer.toString(number))] = number;
        }
        return tags;
    }
}
