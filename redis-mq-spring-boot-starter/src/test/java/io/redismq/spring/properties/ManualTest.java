package io.redismq.spring.properties;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import io.redismq.setup.RedisMq;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Keeps the manual true to the code. */
class ManualTest {

    private static final Path ROOT = Path.of("..");
    private static final Pattern JAVA = Pattern.compile("(?s)(?:<!-- from: (\\S+) -->\\s*)?```java\n(.*?)```");
    private static final Pattern YAML = Pattern.compile("(?s)```yaml\n(.*?)```");
    private static final Pattern LINK = Pattern.compile("\\]\\((?!https?:)([^)#]*)(?:#([^)]+))?\\)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.+)");
    private static final Pattern ROW = Pattern.compile("(?m)^\\| `([^`]+)` \\|([^|]*)\\|([^|]*)\\|$");

    static List<Path> pages() throws IOException {
        try (Stream<Path> top = Files.list(ROOT);
                Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
            return Stream.concat(top, docs)
                    .filter(file -> file.toString().endsWith(".md"))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("pages")
    void javaIsTakenFromCodeThatTheTestsRun(Path page) throws IOException {
        for (MatchResult block : find(JAVA, page)) {
            assertThat(block.group(1)).as("the source of%n%s", block.group(2)).isNotNull();
            String[] parts = Arrays.stream(block.group(2).split("// \\.\\.\\."))
                    .map(ManualTest::withoutSpace)
                    .filter(part -> !part.isEmpty())
                    .toArray(String[]::new);
            String source = withoutSpace(Files.readString(ROOT.resolve(block.group(1))));
            assertThat(parts)
                    .allSatisfy(part -> assertThat(source.contains(part))
                            .as("%s has %s", block.group(1), part)
                            .isTrue());
        }
    }

    @ParameterizedTest
    @MethodSource("pages")
    void yamlNamesRealPropertiesWithValidValues(Path page) throws IOException {
        for (MatchResult block : find(YAML, page)) {
            assertThatNoException()
                    .as(block.group(1))
                    .isThrownBy(() -> Configured.by(block.group(1))
                            .properties()
                            .applyTo(RedisMq.builder(new LettuceConnectionFactory())));
        }
    }

    @ParameterizedTest
    @MethodSource("pages")
    void linksLeadSomewhere(Path page) throws IOException {
        for (MatchResult link : find(LINK, page)) {
            Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
            assertThat(target).exists();
            if (link.group(2) != null) {
                assertThat(find(HEADING, target))
                        .extracting(heading -> anchorOf(heading.group(1)))
                        .as("the headings of %s", target)
                        .contains(link.group(2));
            }
        }
    }

    @Test
    void theReferenceListsEveryPropertyAndNoOther() throws IOException {
        List<String> known = new KnownProperties()
                .properties()
                .map(property -> property.name().replace("*", "<name>"))
                .filter(name -> !name.startsWith("redis-mq.listeners."))
                .toList();

        assertThat(reference().keySet())
                .filteredOn(name -> name.startsWith("redis-mq."))
                .containsExactlyInAnyOrderElementsOf(known);
    }

    @Test
    void theReferenceAgreesWithTheGeneratedMetadata() throws IOException {
        Map<String, List<String>> reference = reference();
        JsonNode metadata =
                JsonMapper.shared().readTree(new File("target/classes/META-INF/spring-configuration-metadata.json"));

        assertThat(metadata.get("properties").valueStream())
                .filteredOn(property -> !property.path("type").asString("").startsWith("java.util.Map"))
                .isNotEmpty()
                .allSatisfy(property -> assertThat(
                                reference.get(property.get("name").asString()))
                        .as(property.get("name").asString())
                        .containsExactly(
                                property.path("defaultValue").asString(""),
                                property.get("description").asString()));
    }

    /** Each property's default and description, without their code marks. */
    private static Map<String, List<String>> reference() throws IOException {
        Map<String, List<String>> rows = new HashMap<>();
        for (MatchResult row : find(ROW, ROOT.resolve("docs/properties.md"))) {
            String name = row.group(1).startsWith("management.") ? row.group(1) : "redis-mq." + row.group(1);
            rows.put(
                    name,
                    Stream.of(row.group(2), row.group(3))
                            .map(cell -> cell.replace("`", "").strip())
                            .toList());
        }
        return rows;
    }

    private static List<MatchResult> find(Pattern pattern, Path page) throws IOException {
        return pattern.matcher(Files.readString(page)).results().toList();
    }

    private static String anchorOf(String heading) {
        return heading.toLowerCase(Locale.ROOT)
                .replaceAll("[^\\p{L}\\d _-]", "")
                .replace(' ', '-');
    }

    private static String withoutSpace(String code) {
        return code.replaceAll("\\s", "");
    }
}
