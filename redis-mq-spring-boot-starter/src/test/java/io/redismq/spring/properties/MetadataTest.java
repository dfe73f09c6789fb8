package io.redismq.spring.properties;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.redismq.setup.RedisMq;
import io.redismq.setup.RedisMqBuilder;
import java.io.File;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What an IDE shows about the properties. */
class MetadataTest {

    private final List<JsonNode> properties = JsonMapper.shared()
            .readTree(new File("target/classes/META-INF/spring-configuration-metadata.json"))
            .get("properties")
            .valueStream()
            .toList();

    @Test
    void everyPropertyIsDescribedAndPassesTheCheckForMisspellings() {
        var known = new KnownProperties();

        assertThat(properties).hasSizeGreaterThan(40).allSatisfy(property -> {
            String name = property.get("name").asString();
            assertThat(property.path("description").asString("")).as(name).endsWith(".");
            if (name.startsWith(RedisMqProperties.PREFIX)) {
                assertThat(known.find(List.of(name.split("\\."))))
                        .as("%s is known to the check", name)
                        .isPresent();
            }
        });
    }

    @Test
    void theDefaultsShownAreTheCoresOwn() {
        String shown = properties.stream()
                .filter(property -> property.has("defaultValue"))
                .map(property -> property.get("name").asString() + ": " + property.get("defaultValue"))
                .collect(joining("\n"));
        Map<String, String> source = Map.of("stream", "s", "group", "g");

        assertThat(shown).contains("redis-mq.defaults.lease");
        assertThat(Configured.by(shown).listener("batch", source))
                .isEqualTo(Configured.by("").listener("batch", source));

        var factory = new LettuceConnectionFactory();
        RedisMqBuilder builder = RedisMq.builder(factory);
        Configured.by(shown).properties().applyTo(builder);
        assertThat(builder)
                .usingRecursiveComparison()
                .ignoringFields("connectionFactory", "jsonMapper")
                .isEqualTo(RedisMq.builder(factory));
    }
}
