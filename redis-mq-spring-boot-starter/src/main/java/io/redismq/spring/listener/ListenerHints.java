package io.redismq.spring.listener;

import io.redismq.MqBatchListener;
import io.redismq.MqListener;
import java.lang.reflect.Method;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.ExecutableMode;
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
        for (Method method : BeanListeners.annotatedMethods(bean.toClass())) {
            hints.registerMethod(method, ExecutableMode.INVOKE);
            for (int i = 0; i < method.getParameterCount(); i++) {
                PayloadHints.register(hints, ResolvableType.forMethodParameter(method, i, bean.toClass()));
            }
        }
        for (Class<?> listener : List.of(MqListener.class, MqBatchListener.class)) {
            PayloadHints.register(hints, bean.as(listener).getGeneric());
        }
    }
}
