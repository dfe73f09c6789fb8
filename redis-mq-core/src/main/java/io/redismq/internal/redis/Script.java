package io.redismq.internal.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import io.lettuce.core.codec.Base16;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A Lua script, assembled from files. {@code --#include name} brings in another file once, and {@code KEYS.role}
 * becomes the literal {@code KEYS[n]} that some proxies insist on.
 */
public final class Script {

    private static final Pattern INCLUDE = Pattern.compile("--#include (\\S+)");
    private static final Pattern KEY = Pattern.compile("KEYS\\.(\\w+)");
    private static final Map<List<String>, Script> LOADED = new ConcurrentHashMap<>();

    private final List<String> roles = new ArrayList<>();
    private final byte[] text;
    private final byte[] digest;

    private Script(String name, String variant) {
        var source = new StringBuilder();
        append(name, variant, new HashSet<>(), source);
        text = KEY.matcher(source)
                .replaceAll(key -> "KEYS[" + position(key.group(1)) + "]")
                .getBytes(UTF_8);
        digest = Base16.digest(text).getBytes(UTF_8);
    }

    /** Loads {@code io/redismq/lua/<name>.lua}. */
    public static Script named(String name) {
        return named(name, "");
    }

    /** Loads a script in which an include that starts with {@code $} stands for the file {@code variant}. */
    public static Script named(String name, String variant) {
        return LOADED.computeIfAbsent(List.of(name, variant), key -> new Script(name, variant));
    }

    public Call on(Keys keys, Request request) {
        return on(keys, request, List.of());
    }

    /** The bodies follow the request as {@code ARGV[2]} and on. Lua hashes each string it makes, so unpacking would cost twice. */
    public Call on(Keys keys, Request request, List<byte[]> bodies) {
        return new Call.Eval(this, keys, new Packer(512).value(request).toBytes(), bodies);
    }

    List<String> roles() {
        return roles;
    }

    byte[] text() {
        return text;
    }

    byte[] digest() {
        return digest;
    }

    private int position(String role) {
        if (!roles.contains(role)) {
            roles.add(role);
        }
        return roles.indexOf(role) + 1;
    }

    private static void append(String name, String variant, Set<String> included, StringBuilder source) {
        if (!included.add(name)) {
            return;
        }
        for (String line : read(name)) {
            Matcher include = INCLUDE.matcher(line);
            if (include.matches()) {
                append(include.group(1).startsWith("$") ? variant : include.group(1), variant, included, source);
            } else {
                source.append(line).append('\n');
            }
        }
    }

    private static List<String> read(String name) {
        try {
            return Resources.readLines(Resources.getResource(Script.class, "/io/redismq/lua/" + name + ".lua"), UTF_8);
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }
}
