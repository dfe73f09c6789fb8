package io.redismq.spring.endpoint;

import com.google.common.base.Strings;
import io.redismq.QueueName;
import io.redismq.QueuedMessage;
import io.redismq.RedisMqAdmin;
import io.redismq.RedisMqException;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.SecurityContext;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.WebEndpoint;

/** {@link RedisMqAdmin} over HTTP. Keys may hold any character, so they are parameters and never part of the path. */
@WebEndpoint(id = RedisMqEndpoint.ID, defaultAccess = Access.READ_ONLY)
public final class RedisMqEndpoint {

    static final String ID = "redismq";

    private static final int DEFAULT_LIMIT = 50;
    private static final int CONFLICT = 409;

    private final RedisMqAdmin admin;
    private final Statuses statuses;
    private final RedisMqEndpointProperties properties;

    RedisMqEndpoint(RedisMqAdmin admin, Statuses statuses, RedisMqEndpointProperties properties) {
        this.admin = admin;
        this.statuses = statuses;
        this.properties = properties;
    }

    /** Every queue with its counts. */
    @ReadOperation
    public WebEndpointResponse<OperationResponseBody> overview(SecurityContext user) {
        return answer(() -> statuses.overview(seesPayloads(user)));
    }

    /** One queue's {@code status}, or a page of its messages in the state that {@code view} names. */
    @ReadOperation
    public WebEndpointResponse<OperationResponseBody> read(
            SecurityContext user,
            @Selector String kind,
            @Selector String view,
            String key,
            @Nullable String group,
            @Nullable String cursor,
            @Nullable Integer limit) {
        return answer(() -> {
            QueueName queue = queue(kind, key, group);
            if (view.equals("status")) {
                return statuses.detail(queue);
            }
            QueuedMessage.State state = choose(QueuedMessage.State.values(), view, "view", "status, ");
            RedisMqAdmin.Page page = admin.browse(
                    queue, state, Strings.emptyToNull(cursor), Objects.requireNonNullElse(limit, DEFAULT_LIMIT));
            boolean shown = seesPayloads(user);
            return new Bodies.Messages(
                    page.messages().stream()
                            .map(message -> MessageViews.of(message, shown))
                            .toList(),
                    page.next());
        });
    }

    /** Takes only a JSON body, which a browser sends to another site only if that site's CORS rules allow it. */
    @WriteOperation
    public WebEndpointResponse<OperationResponseBody> change(
            SecurityContext user,
            @Selector String kind,
            @Selector String action,
            String key,
            @Nullable String group,
            @Nullable String id,
            @Nullable String position) {
        return answer(() -> {
            QueueName queue = queue(kind, key, group);
            Action chosen = choose(Action.values(), action, "action", "");
            return new Bodies.Changed(chosen.run(admin, queue, id, position, user.getPrincipal()));
        });
    }

    private boolean seesPayloads(SecurityContext user) {
        return properties.showPayloads().isShown(user, properties.roles());
    }

    private static QueueName queue(String kind, String key, @Nullable String group) {
        return new QueueName(choose(QueueName.Kind.values(), kind, "kind", ""), key, Strings.emptyToNull(group));
    }

    private static <E extends Enum<E>> E choose(E[] choices, String name, String what, String others) {
        Map<String, E> byName = new LinkedHashMap<>();
        for (E choice : choices) {
            byName.put(choice.name().toLowerCase(Locale.ROOT).replace('_', '-'), choice);
        }
        E chosen = byName.get(name.toLowerCase(Locale.ROOT).replace('_', '-'));
        if (chosen == null) {
            throw new IllegalArgumentException(
                    "The " + what + " '" + name + "' is none of " + others + String.join(", ", byName.keySet()));
        }
        return chosen;
    }

    private static WebEndpointResponse<OperationResponseBody> answer(Supplier<OperationResponseBody> operation) {
        try {
            return new WebEndpointResponse<>(operation.get());
        } catch (IllegalArgumentException senseless) {
            return problem(senseless, WebEndpointResponse.STATUS_BAD_REQUEST);
        } catch (IllegalStateException forbidden) {
            return problem(forbidden, CONFLICT);
        } catch (RedisMqException failed) {
            return problem(failed, WebEndpointResponse.STATUS_SERVICE_UNAVAILABLE);
        }
    }

    private static WebEndpointResponse<OperationResponseBody> problem(RuntimeException cause, int status) {
        return new WebEndpointResponse<>(new Bodies.Problem(String.valueOf(cause.getMessage())), status);
    }
}
