package io.redismq.internal.redis;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ScriptStyleTest {

    @Test
    void onlyAdminScriptsPassACommandOrKeyThroughAVariableWhichStrictProxiesRefuse() throws IOException {
        Path lua = Path.of("src/main/resources/io/redismq/lua");
        try (Stream<Path> files = Files.walk(lua)) {
            List<Path> scripts = files.filter(Files::isRegularFile)
                    .filter(file -> !file.startsWith(lua.resolve("feature/admin")))
                    .toList();

            assertThat(scripts)
                    .hasSizeGreaterThan(30)
                    .allSatisfy(script ->
                            assertThat(script).content().doesNotContainPattern("redis\\.p?call\\(('[A-Z]+', )?[a-z]"));
        }
    }
}
