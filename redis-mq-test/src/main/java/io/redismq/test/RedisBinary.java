package io.redismq.test;

import com.google.common.base.Suppliers;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Supplier;
import redis.embedded.core.ExecutableProvider;

/** Finds a Redis to run. */
final class RedisBinary {

    private static final Supplier<String> BUNDLED =
            Suppliers.memoize(() -> Unchecked.get(() -> ExecutableProvider.newJarResourceProvider(
                            new ScratchDirectory().path().toFile())
                    .get()
                    .getPath()));

    private RedisBinary() {}

    /** The binary named by REDIS_SERVER, else the one on the PATH. */
    static Optional<String> installed() {
        return Optional.ofNullable(System.getenv("REDIS_SERVER"))
                .filter(name -> !name.isBlank())
                .or(() -> Arrays.stream(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                        .map(directory -> Path.of(directory, "redis-server"))
                        .filter(Files::isExecutable)
                        .map(Path::toString)
                        .findFirst());
    }

    static String installedOrBundled() {
        return installed().orElseGet(BUNDLED);
    }
}
