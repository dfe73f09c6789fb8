package io.redismq.spring.endpoint;

import java.util.Optional;
import org.springframework.security.web.csrf.CsrfToken;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Reads the token from where Spring Security's filters leave it. */
final class SpringSecurityTokens implements CsrfTokens {

    private static final String REACTIVE_TOKEN = org.springframework.security.web.server.csrf.CsrfToken.class.getName();

    @Override
    public Optional<Token> ofServletRequest() {
        return Optional.ofNullable(RequestContextHolder.getRequestAttributes())
                .map(request ->
                        (CsrfToken) request.getAttribute(CsrfToken.class.getName(), RequestAttributes.SCOPE_REQUEST))
                .map(token -> new Token(token.getHeaderName(), token.getToken()));
    }

    @Override
    public Mono<Token> ofExchange() {
        return Mono.deferContextual(
                        context -> Mono.justOrEmpty(context.<ServerWebExchange>getOrEmpty(ServerWebExchange.class)))
                .flatMap(exchange -> exchange.getAttributeOrDefault(
                        REACTIVE_TOKEN, Mono.<org.springframework.security.web.server.csrf.CsrfToken>empty()))
                .map(token -> new Token(token.getHeaderName(), token.getToken()));
    }
}
