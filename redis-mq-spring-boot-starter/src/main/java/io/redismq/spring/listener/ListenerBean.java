package io.redismq.spring.listener;

import io.redismq.MqConfigurationException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.scheduling.annotation.Async;
import org.springframework.util.ClassUtils;

/**
 * A bean that holds listeners.
 *
 * @param instance what to call, which may be a proxy
 * @param type the class behind any proxy
 */
record ListenerBean(ConfigurableListableBeanFactory factory, String name, Object instance, Class<?> type) {

    private static final int MAX_GENERIC_DEPTH = 8;

    Type payloadOf(Class<?> listenerInterface) {
        return payload("bean '" + name + "'", bean -> bean.as(listenerInterface).getGeneric());
    }

    /** Finds a payload type, with its variables filled in, from whichever declaration of the bean says enough. */
    Type payload(String origin, UnaryOperator<ResolvableType> locate) {
        return declarations().stream()
                .map(locate)
                .filter(payload -> payload.resolve() != null)
                .map(ListenerBean::concrete)
                .findFirst()
                .orElseThrow(() -> new MqConfigurationException(
                        "The payload type of " + origin + " is unknown, so its messages cannot be decoded.",
                        "Name it, as in MqListener<Order> or MqMessage<Order>. For a lambda, name it in the return type"
                                + " of the @Bean method."));
    }

    // A lambda or a generic class has its type arguments only in the bean's definition.
    private List<ResolvableType> declarations() {
        List<ResolvableType> declarations = new ArrayList<>(List.of(ResolvableType.forClass(type)));
        if (factory.containsBeanDefinition(name)
                && factory.getMergedBeanDefinition(name) instanceof RootBeanDefinition definition) {
            Method factoryMethod = definition.getResolvedFactoryMethod();
            declarations.add(
                    type.getTypeParameters().length > 0 ? 0 : 1,
                    factoryMethod == null
                            ? definition.getResolvableType()
                            : ResolvableType.forMethodReturnType(factoryMethod));
        }
        return declarations;
    }

    static Type concrete(ResolvableType type) {
        return concrete(type, 0).getType();
    }

    // The depth is limited because a bound such as T extends Comparable<T> unfolds for ever.
    private static ResolvableType concrete(ResolvableType type, int depth) {
        if (!type.hasGenerics() || depth == MAX_GENERIC_DEPTH) {
            return ResolvableType.forClass(type.toClass());
        }
        return ResolvableType.forClassWithGenerics(
                type.toClass(),
                Arrays.stream(type.getGenerics())
                        .map(argument -> concrete(argument, depth + 1))
                        .toArray(ResolvableType[]::new));
    }

    void requireCallable(String methodName, Class<?> parameter) {
        callable("bean '" + name + "'", ClassUtils.getMethod(type, methodName, parameter));
    }

    /** The method to call on the instance, so that the call passes through its proxy and the outcome is known. */
    Method callable(String origin, Method method) {
        boolean async = AnnotatedElementUtils.hasAnnotation(method, Async.class)
                || AnnotatedElementUtils.hasAnnotation(type, Async.class);
        if (async && method.getReturnType() == void.class) {
            throw new MqConfigurationException(
                    "The listener in " + origin
                            + " is @Async, so a message would be acknowledged before it is handled.",
                    "Remove @Async and raise concurrency, or return a CompletableFuture.");
        }
        if (AopUtils.isCglibProxy(instance) && (method.getModifiers() & (Modifier.FINAL | Modifier.PRIVATE)) != 0) {
            throw new MqConfigurationException(
                    "The listener in " + origin + " is final or private, so its bean's proxy cannot pass calls on.",
                    "Remove final or private from the method.");
        }
        try {
            return AopUtils.selectInvocableMethod(method, instance.getClass());
        } catch (IllegalStateException e) {
            throw new MqConfigurationException(
                    "The listener in " + origin + " is in none of the interfaces that its bean's proxy exposes.",
                    "Declare the method in one of them, or set spring.aop.proxy-target-class=true.");
        }
    }
}
