package io.redismq.internal.redis;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import io.lettuce.core.api.push.PushListener;
import io.lettuce.core.api.push.PushMessage;
import io.lettuce.core.codec.StringCodec;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The doorbells that are set on one connection, rung by Redis's client-tracking notices. */
final class Tracking implements PushListener {

    private final SetMultimap<String, Doorbell> bells = HashMultimap.create();

    synchronized void remember(Doorbell bell) {
        bell.keys().forEach(key -> bells.put(key, bell));
    }

    synchronized void forget(Doorbell bell) {
        bell.keys().forEach(key -> bells.remove(key, bell));
    }

    @Override
    public void onPushMessage(PushMessage message) {
        if (!message.getType().equals("invalidate")) {
            return;
        }
        if (message.getContent(StringCodec.UTF8::decodeKey).get(1) instanceof List<?> keys && !keys.isEmpty()) {
            keys.forEach(key -> take(key).forEach(Doorbell::ring));
        } else {
            // A flush names no keys.
            ringAll();
        }
    }

    void ringAll() {
        Set<Doorbell> all;
        synchronized (this) {
            all = Set.copyOf(bells.values());
            bells.clear();
        }
        all.forEach(Doorbell::ring);
    }

    private synchronized Set<Doorbell> take(@Nullable Object key) {
        Set<Doorbell> rung = bells.removeAll(key);
        rung.forEach(this::forget);
        return rung;
    }
}
