package io.redismq.internal.listener;

import com.google.common.base.Strings;
import io.redismq.MessageDecodingException;
import io.redismq.MqConfigurationException;
import io.redismq.MqMessage;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.expression.EvaluationContext;
import org.springframework.expression.ParseException;
import org.springframework.expression.spel.SpelEvaluationException;
import org.springframework.expression.spel.SpelNode;
import org.springframework.expression.spel.ast.CompoundExpression;
import org.springframework.expression.spel.ast.PropertyOrFieldReference;
import org.springframework.expression.spel.standard.SpelExpression;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.expression.spel.support.DataBindingPropertyAccessor;
import org.springframework.expression.spel.support.MapAccessor;
import org.springframework.expression.spel.support.SimpleEvaluationContext;
import org.springframework.util.ObjectUtils;

/** SpEL that finds a key in a message. It can read properties and call methods, and reach no type or bean. */
public final class MessageExpression {

    private final String description;
    private final SpelExpression expression;
    private final EvaluationContext context = SimpleEvaluationContext.forPropertyAccessors(
                    new MapAccessor(false), DataBindingPropertyAccessor.forReadOnlyAccess())
            .withInstanceMethods()
            .withAssignmentDisabled()
            .build();

    /**
     * @param property the setting that holds the text
     * @throws MqConfigurationException if the text cannot work on any message of the type
     */
    public MessageExpression(String listenerId, String property, String text, Type payloadType) {
        description = property + " '" + text + "'";
        try {
            expression = new SpelExpressionParser().parseRaw(text);
            checkPath(expression.getAST(), ResolvableType.forType(payloadType).toClass());
        } catch (ParseException | IllegalArgumentException invalid) {
            throw new MqConfigurationException(
                    "Listener '" + listenerId + "' has the invalid " + description + ": " + invalid.getMessage() + ".",
                    "Write SpEL on the message, such as payload.orderId, headers['tenant'] or id.");
        }
    }

    /**
     * The key, or null if the expression gives null or an empty text.
     *
     * @throws MessageDecodingException if the expression fails on this message
     */
    public @Nullable String evaluate(MqMessage<?> message) {
        Object value;
        String text;
        try {
            value = expression.getValue(context, message);
            text = value == null ? null : value.toString();
        } catch (RuntimeException failure) {
            // The exception's own text may quote the payload.
            throw new MessageDecodingException("The " + description + " failed with "
                    + (failure instanceof SpelEvaluationException spel
                            ? spel.getMessageCode()
                            : failure.getClass().getName()));
        }
        if (value != null && !(value instanceof String) && isIdentity(value, text)) {
            throw new MessageDecodingException("The " + description + " gave a "
                    + value.getClass().getSimpleName() + ", whose text is not the same for equal values");
        }
        return Strings.emptyToNull(text);
    }

    /** As {@link #evaluate}, for a key that must be there. */
    public String require(MqMessage<?> message) {
        String key = evaluate(message);
        if (key == null) {
            throw new MessageDecodingException("The " + description + " gave null or an empty text");
        }
        return key;
    }

    private static boolean isIdentity(Object value, @Nullable String text) {
        return text != null && text.indexOf('@') > 0 && text.endsWith("@" + ObjectUtils.getIdentityHexString(value));
    }

    /** Finds a misspelt name in a plain path, as far as the declared types settle it. */
    private static void checkPath(SpelNode root, Class<?> payloadType) {
        Class<?> type = MqMessage.class;
        int steps = root instanceof CompoundExpression ? root.getChildCount() : 1;
        for (int i = 0; i < steps && (type.isRecord() || type == MqMessage.class); i++) {
            if (!((root instanceof CompoundExpression ? root.getChild(i) : root)
                    instanceof PropertyOrFieldReference step)) {
                return;
            }
            Class<?> owner = type;
            String name = step.getName();
            Method accessor = Arrays.stream(owner.getMethods())
                    .filter(method -> method.getParameterCount() == 0 && !Modifier.isStatic(method.getModifiers()))
                    .filter(method -> Stream.of("", "get", "is")
                            .anyMatch(prefix -> prefix.isEmpty()
                                    ? method.getName().equals(name)
                                    : method.getName().equalsIgnoreCase(prefix + name)))
                    .findFirst()
                    .orElseThrow(
                            () -> new IllegalArgumentException(owner.getSimpleName() + " has no property " + name));
            type = owner == MqMessage.class && name.equals("payload") ? payloadType : accessor.getReturnType();
        }
    }
}
