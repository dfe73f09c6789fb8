package io.redismq.spring.endpoint;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.core.io.ClassPathResource;
import org.springframework.util.MimeType;
import org.springframework.web.util.HtmlUtils;

/** The dashboard's files. All lie side by side, so their links are relative and hold under any path. */
final class Assets {

    static final String FOLDER = "io/redismq/dashboard/";
    static final String PAGE = "dashboard";

    private static final Pattern NAME = Pattern.compile("[a-z-]+\\.(js|css|svg)");
    private static final Map<String, String> TYPES =
            Map.of("js", "text/javascript", "css", "text/css", "svg", "image/svg+xml");

    private Assets() {}

    static WebEndpointResponse<byte[]> page(Optional<CsrfTokens.Token> csrf) {
        String meta = csrf.map(token -> "<meta name=\"csrf\" data-header=\"%s\" content=\"%s\">"
                        .formatted(HtmlUtils.htmlEscape(token.header()), HtmlUtils.htmlEscape(token.value())))
                .orElse("");
        return respond(read(resource("index.html")).replace("<!-- csrf -->", meta), "text/html");
    }

    static WebEndpointResponse<byte[]> file(String name) {
        Matcher known = NAME.matcher(name);
        return known.matches() && resource(name).exists()
                ? respond(read(resource(name)), requireNonNull(TYPES.get(known.group(1))))
                : new WebEndpointResponse<>(WebEndpointResponse.STATUS_NOT_FOUND);
    }

    private static WebEndpointResponse<byte[]> respond(String text, String type) {
        return new WebEndpointResponse<>(text.getBytes(UTF_8), new MimeType(MimeType.valueOf(type), UTF_8));
    }

    private static ClassPathResource resource(String name) {
        return new ClassPathResource(FOLDER + name, Assets.class.getClassLoader());
    }

    private static String read(ClassPathResource resource) {
        try {
            return resource.getContentAsString(UTF_8);
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }
}
