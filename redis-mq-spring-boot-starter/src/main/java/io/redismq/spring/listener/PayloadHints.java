package io.redismq.spring.listener;

import io.redismq.MqBatch;
import io.redismq.MqMessage;
import java.util.List;
import java.util.Map;
import org.springframework.aot.hint.BindingReflectionHintsRegistrar;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.ReflectionHints;
import org.springframework.aot.hint.TypeReference;
import org.springframework.core.ResolvableType;

/** What decoding a payload needs, and what a key expression may call. Expressions are not known until the start. */
final class PayloadHints {

    private static final TypeReference DELIVERED = TypeReference.of("io.redismq.internal.listener.DeliveredMessage");

    private PayloadHints() {}

    /** @param declared a payload type, or a message or batch of one */
    static void register(ReflectionHints hints, ResolvableType declared) {
        boolean wrapped = declared.toClass() == MqMessage.class || declared.toClass() == MqBatch.class;
        ResolvableType payload = wrapped ? declared.getGeneric() : declared;
        if (payload.resolve() == null) {
            return;
        }
        new BindingReflectionHintsRegistrar().registerReflectionHints(hints, ListenerBean.concrete(payload));
        hints.registerType(DELIVERED, MemberCategory.INVOKE_PUBLIC_METHODS);
        for (Class<?> read : List.of(MqMessage.class, payload.toClass(), String.class, Map.class)) {
            hints.registerType(read, MemberCategory.INVOKE_PUBLIC_METHODS);
        }
    }
}
