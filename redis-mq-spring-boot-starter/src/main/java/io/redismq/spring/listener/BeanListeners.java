package io.redismq.spring.listener;

import io.redismq.DelayedMessageHandler;
import io.redismq.DelayedMessageQueue;
import io.redismq.MqBatch;
import io.redismq.MqBatchListener;
import io.redismq.MqListener;
import io.redismq.MqMessage;
import io.redismq.spring.RedisMqListener;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.MethodIntrospector;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.util.ReflectionUtils.MethodFilter;

/** Finds the beans that implement a listener or handler interface, or have annotated methods. It creates no other lazy bean. */
final class BeanListeners {

    private final ConfigurableListableBeanFactory beans;
    private final DelayedMessageQueue delayedMessages;

    BeanListeners(ConfigurableListableBeanFactory beans, DelayedMessageQueue delayedMessages) {
        this.beans = beans;
        this.delayedMessages = delayedMessages;
    }

    List<ListenerEndpoint> endpoints() {
        List<ListenerEndpoint> endpoints = new ArrayList<>();
        for (String name : beans.getBeanNamesForType(Object.class)) {
            Class<?> type =
                    ScopedProxyUtils.isScopedTarget(name) ? null : AutoProxyUtils.determineTargetClass(beans, name);
            if (type != null && isListener(type)) {
                collect(name, type, endpoints);
            }
        }
        for (String name : beans.getBeanNamesForType(DelayedMessageHandler.class)) {
            if (!ScopedProxyUtils.isScopedTarget(name)) {
                endpoints.add(ofHandler(name, beans.getBean(name, DelayedMessageHandler.class)));
            }
        }
        return endpoints;
    }

    static boolean isListener(Class<?> type) {
        return MqListener.class.isAssignableFrom(type)
                || MqBatchListener.class.isAssignableFrom(type)
                || !annotatedMethods(type).isEmpty();
    }

    static List<Method> annotatedMethods(Class<?> type) {
        if (!AnnotationUtils.isCandidateClass(type, RedisMqListener.class)) {
            return List.of();
        }
        MethodFilter annotated = method -> AnnotatedElementUtils.hasAnnotation(method, RedisMqListener.class);
        return MethodIntrospector.selectMethods(type, annotated).stream()
                .sorted(Comparator.comparing(Method::getName))
                .toList();
    }

    private void collect(String name, Class<?> predicted, List<ListenerEndpoint> endpoints) {
        Object instance = beans.getBean(name);
        // Until a lazy bean exists, only the return type of its factory method is known.
        Class<?> actual = AopProxyUtils.ultimateTargetClass(instance);
        var bean = new ListenerBean(beans, name, instance, predicted.isAssignableFrom(actual) ? actual : predicted);

        List<Method> methods = annotatedMethods(bean.type());
        methods.forEach(method -> endpoints.add(new ListenerMethod(bean, method).endpoint()));
        String origin = "bean '" + name + "'";
        if (instance instanceof MqListener<?> listener && !includes(methods, "onMessage")) {
            bean.requireCallable("onMessage", MqMessage.class);
            endpoints.add(ListenerEndpoint.of(name, origin, Map.of(), bean.payloadOf(MqListener.class), listener));
        }
        if (instance instanceof MqBatchListener<?> listener && !includes(methods, "onBatch")) {
            bean.requireCallable("onBatch", MqBatch.class);
            endpoints.add(
                    ListenerEndpoint.ofBatch(name, origin, Map.of(), bean.payloadOf(MqBatchListener.class), listener));
        }
    }

    private ListenerEndpoint ofHandler(String name, DelayedMessageHandler handler) {
        return new ListenerEndpoint(
                name,
                "bean '" + name + "'",
                Map.of("tasks", Integer.toString(handler.getCode())),
                ListenerEndpoint.Takes.PAYLOAD,
                (registry, settings) -> delayedMessages.register(settings, handler));
    }

    /** An interface's method that is also annotated is one listener, not two. */
    private static boolean includes(List<Method> methods, String name) {
        return methods.stream().anyMatch(method -> method.getName().equals(name));
    }
}
