package io.redismq.internal.redis;

import java.util.List;

/** One command, bound for the node that owns its keys. */
public sealed interface Call {

    Keys keys();

    /** A run of a script. */
    record Eval(Script script, Keys keys, byte[] request, List<byte[]> bodies) implements Call {}

    /** A plain command on the base key. */
    record Plain(String command, Keys keys, List<byte[]> arguments) implements Call {}
}
