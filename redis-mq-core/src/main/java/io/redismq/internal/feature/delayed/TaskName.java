package io.redismq.internal.feature.delayed;

import com.google.common.primitives.Ints;
import io.redismq.QueueName;
import org.jspecify.annotations.Nullable;

/** A task's code and value. */
record TaskName(int code, String value) {

    static QueueName queueOf(int code) {
        return QueueName.tasks(Integer.toString(code));
    }

    /** Null unless the text is a code as Java prints it, so that no two spellings name one task. */
    static @Nullable Integer parseCode(String text) {
        Integer code = Ints.tryParse(text);
        return code != null && code.toString().equals(text) ? code : null;
    }
}
