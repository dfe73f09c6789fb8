package io.redismq.spring.properties;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.redismq.ListenerSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.ByteArrayResource;

/** An application.yaml and environment variables, checked and bound as they are at start-up. */
record Configured(RedisMqProperties properties) {

    static Configured by(String yaml) {
        return by(yaml, Map.of());
    }

    static Configured by(String yaml, Map<String, Object> variables) {
        var environment = new StandardEnvironment();
        String name = StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME;
        environment.getPropertySources().replace(name, new SystemEnvironmentPropertySource(name, variables));
        try {
            new YamlPropertySourceLoader()
                    .load("application.yaml", new ByteArrayResource(yaml.getBytes(UTF_8)))
                    .forEach(environment.getPropertySources()::addLast);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        PropertyCheck.run(environment);
        return new Configured(Binder.get(environment).bindOrCreate(RedisMqProperties.PREFIX, RedisMqProperties.class));
    }

    ListenerSettings listener(String id) {
        return listener(id, Map.of());
    }

    ListenerSettings listener(String id, Map<String, String> annotation) {
        return new ListenerLayers(id, annotation, properties).settings(id.startsWith("batch"));
    }
}
