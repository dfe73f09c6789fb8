package io.redismq.spring.listener;

import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.aot.hint.predicate.RuntimeHintsPredicates.reflection;
import static org.springframework.aot.hint.predicate.RuntimeHintsPredicates.resource;

import io.redismq.MqBatch;
import io.redismq.MqListener;
import io.redismq.MqMessage;
import io.redismq.internal.listener.DeliveredMessage;
import io.redismq.spring.RedisMqListener;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.beans.BeanUtils;
import org.springframework.beans.factory.aot.AotServices;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.core.ResolvableType;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.springframework.util.ClassUtils;

class RuntimeHintsTest {

    record Customer(String region) {}

    record Order(Customer customer) {
        public String routingKey() {
            return customer.region();
        }
    }

    abstract static class Importer<T> {
        @RedisMqListener
        void store(MqBatch<T> batch) {}
    }

    static class Orders extends Importer<Order> {}

    record Reading(int value) {}

    record Alarm(String text) {}

    static class Listeners implements MqListener<List<Reading>> {
        @Override
        public void onMessage(MqMessage<List<Reading>> message) {}

        @RedisMqListener
        void alarm(MqMessage<Alarm> message) {}
    }

    private final RuntimeHints hints = new RuntimeHints();

    @Test
    void everyResourceThatTheLibraryShipsIsKept() throws IOException {
        Stream<RuntimeHintsRegistrar> imported =
                ImportCandidates.load(AutoConfiguration.class, null).getCandidates().stream()
                        .filter(name -> name.startsWith("io.redismq."))
                        .map(name -> ClassUtils.resolveClassName(name, null).getAnnotation(ImportRuntimeHints.class))
                        .filter(Objects::nonNull)
                        .flatMap(annotation -> Stream.of(annotation.value()))
                        .map(BeanUtils::instantiateClass);
        Stream.concat(imported, AotServices.factories().load(RuntimeHintsRegistrar.class).stream())
                .filter(registrar -> registrar.getClass().getName().startsWith("io.redismq."))
                .forEach(registrar -> registrar.registerHints(hints, getClass().getClassLoader()));

        List<String> shipped = Stream.of(
                        new PathMatchingResourcePatternResolver().getResources("classpath*:io/redismq/**/*.*"))
                .map(RuntimeHintsTest::pathOf)
                .filter(path -> !path.endsWith(".class") && !path.contains("/test-classes/"))
                .map(path -> path.substring(path.lastIndexOf("io/redismq/")))
                .toList();

        assertThat(shipped)
                .contains(
                        "io/redismq/lua/queue/fetch.lua",
                        "io/redismq/jdbc/schema-h2.sql",
                        "io/redismq/dashboard/index.html")
                .allMatch(path -> resource().forResource(path).test(hints));
    }

    @Test
    void listenerMethodsAndPayloadsAreKeptForReflection() {
        ListenerHints.register(hints.reflection(), ResolvableType.forClass(Listeners.class));

        assertThat(hints)
                .matches(reflection().onMethodInvocation(Listeners.class, "alarm"))
                .matches(reflection().onMethodInvocation(Reading.class, "value"))
                .matches(reflection().onMethodInvocation(Alarm.class, "text"));
    }

    @Test
    void whatAKeyExpressionReadsIsKeptAlsoForAnInheritedGenericListener() {
        ListenerHints.register(hints.reflection(), ResolvableType.forClass(Orders.class));

        assertThat(hints)
                .matches(reflection().onMethodInvocation(DeliveredMessage.class, "payload"))
                .matches(reflection().onMethodInvocation(Order.class, "routingKey"))
                .matches(reflection().onMethodInvocation(Customer.class, "region"))
                .matches(reflection().onMethodInvocation(String.class, "trim"))
                .matches(reflection().onMethodInvocation(Map.class, "get"));
    }

    private static String pathOf(Resource resource) {
        try {
            return resource.getURL().getPath();
        } catch (IOException unreadable) {
            throw new AssertionError(unreadable);
        }
    }
}
