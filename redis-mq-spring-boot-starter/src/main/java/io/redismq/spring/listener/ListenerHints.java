package io.redismq.spring.listener;

import io.redismq.MqBatchListener;
import io.redismq.MqListener;
import io.redismq.MqMessage;
import java.lang.reflect.Method;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.BindingReflectionHintsRegistrar;
import org.springframework.aot.hint.ExecutableMode;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.ReflectionHints;
import org.springframework.beans.factory.aot.BeanRegistrationAotContribution;
import org.springframework.beans.factory.aot.BeanRegistrationAotProcessor;
import org.springframework.beans.factory.support.RegisteredBean;
import org.springframework.core.ResolvableType;

/** Keeps listener methods and their payload types reachable by reflection in a native image. */
final class ListenerHints implements BeanRegistrationAotProcessor {

    @Override
    public @Nullable BeanRegistrationAotContribution processAheadOfTime(RegisteredBean bean) {
        return BeanListeners.isListener(bean.getBeanClass())
                ? (generation, code) -> register(generation.getRuntimeHints().reflection(), bean.getBeanType())
                : null;
    }

    static void register(ReflectionHints hints, ResolvableType bean) {
        var binding = new BindingReflectionHintsRegistrar();
        // Key expressions call the message's accessors.
        hints.registerType(MqMessage.class, MemberCategory.INVOKE_PUBLIC_METHODS);
        for (Method method : BeanListeners.annotatedMethods(bean.toClass())) {
            hints.registerMethod(method, ExecutableMode.INVOKE);
            binding.registerReflectionHints(hints, method.getGenericParameterTypes());
        }
        for (Class<?> listener : List.of(MqListener.class, MqBatchListener.class)) {
            ResolvableType payload = bean.as(listener).getGeneric();
            if (payload.resolve() != null) {
                binding.registerReflectionHints(hints, ListenerBean.concrete(payload));
            }
        }
    }
}
