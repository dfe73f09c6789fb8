package io.redismq.spring.listener;

import io.redismq.MqBatch;
import io.redismq.MqBatchListener;
import io.redismq.MqConfigurationException;
import io.redismq.MqListener;
import io.redismq.MqMessage;
import io.redismq.spring.RedisMqListener;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletionStage;
import org.springframework.beans.BeansException;
import org.springframework.beans.factory.config.EmbeddedValueResolver;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** A method annotated with {@link RedisMqListener}, checked and adapted to a listener interface. */
final class ListenerMethod {

    private final ListenerBean bean;
    private final Method method;
    private final String origin;
    private final boolean returnsStage;
    private final MethodHandle handle;

    ListenerMethod(ListenerBean bean, Method method) {
        this.bean = bean;
        this.method = method;
        this.origin = "method " + ClassUtils.getShortName(method.getDeclaringClass()) + "." + method.getName()
                + " of bean '" + bean.name() + "'";
        this.returnsStage = CompletionStage.class.isAssignableFrom(method.getReturnType());
        checkSignature();
        this.handle = handle(bean.callable(origin, method), bean.instance());
    }

    ListenerEndpoint endpoint() {
        ListenerEndpoint endpoint = describe();
        return returnsStage ? endpoint.asynchronous() : endpoint;
    }

    private ListenerEndpoint describe() {
        var annotation =
                Objects.requireNonNull(AnnotatedElementUtils.findMergedAnnotation(method, RedisMqListener.class));
        String givenId = resolve(annotation.id());
        String id = givenId.isEmpty() ? bean.name() + "-" + method.getName() : givenId;
        Map<String, String> declared = new HashMap<>(Map.of(
                "list", resolve(annotation.list()),
                "stream", resolve(annotation.stream()),
                "tasks", resolve(annotation.tasks()),
                "group", resolve(annotation.group()),
                "concurrency", resolve(annotation.concurrency()),
                "idempotency.key", resolve(annotation.idempotencyKey())));
        declared.values().removeIf(String::isEmpty);

        Class<?> parameter = method.getParameterTypes()[0];
        boolean wrapped = parameter == MqMessage.class || parameter == MqBatch.class;
        Type payload = bean.payload(origin, owner -> {
            var type =
                    ResolvableType.forType(method.getGenericParameterTypes()[0], owner.as(method.getDeclaringClass()));
            return wrapped ? type.getGeneric() : type;
        });
        if (ResolvableType.forType(payload).getGeneric().toClass() == MqMessage.class) {
            throw mistake("takes a collection of MqMessage", "Take an MqBatch<T> to receive batches.");
        }
        if (parameter == MqBatch.class) {
            return ListenerEndpoint.ofBatch(id, origin, declared, payload, batchListener());
        }
        var endpoint = ListenerEndpoint.of(id, origin, declared, payload, listener(wrapped));
        return wrapped || returnsStage ? endpoint : endpoint.payloadOnly();
    }

    private MqListener<Object> listener(boolean wrapped) {
        return returnsStage
                ? message -> message.settleWhen(stage(call(wrapped ? message : message.payload())))
                : message -> call(wrapped ? message : message.payload());
    }

    private MqBatchListener<Object> batchListener() {
        return returnsStage ? batch -> batch.settleWhen(stage(call(batch))) : this::call;
    }

    private CompletionStage<?> stage(Object result) {
        return (CompletionStage<?>) Objects.requireNonNull(result, () -> "The " + origin + " returned null");
    }

    // Unlike Method.invoke, a handle needs no argument array and does not wrap what the listener throws.
    private Object call(Object argument) throws Exception {
        try {
            return (Object) handle.invokeExact(argument);
        } catch (Exception | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new UndeclaredThrowableException(e);
        }
    }

    private static MethodHandle handle(Method callable, Object instance) {
        ReflectionUtils.makeAccessible(callable);
        try {
            return MethodHandles.lookup()
                    .unreflect(callable)
                    .asFixedArity()
                    .bindTo(instance)
                    .asType(MethodType.genericMethodType(1));
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    private void checkSignature() {
        if (Modifier.isStatic(method.getModifiers())) {
            throw mistake("is static", "Remove static.");
        }
        if (method.getParameterCount() != 1) {
            throw mistake(
                    "has " + method.getParameterCount() + " parameters",
                    "Take exactly one: the payload, an MqMessage<T> for its headers and id too, or an MqBatch<T>.");
        }
        if (method.getReturnType() != void.class && !returnsStage) {
            throw mistake(
                    "returns " + method.getReturnType().getSimpleName(),
                    "Return void, or a CompletionStage whose completion is the outcome.");
        }
    }

    private String resolve(String attribute) {
        String value;
        try {
            value = Objects.requireNonNullElse(
                    new EmbeddedValueResolver(bean.factory()).resolveStringValue(attribute), "");
        } catch (IllegalArgumentException | BeansException e) {
            value = null;
        }
        // A context without a strict resolver leaves the placeholder, which would then be taken for a key.
        if (value == null || value.contains("${")) {
            throw mistake(
                    "has '" + attribute + "', which cannot be resolved",
                    "Define the property, or give the placeholder a default.");
        }
        return value.strip();
    }

    private MqConfigurationException mistake(String problem, String fix) {
        return new MqConfigurationException("The @RedisMqListener " + origin + " " + problem + ".", fix);
    }
}
