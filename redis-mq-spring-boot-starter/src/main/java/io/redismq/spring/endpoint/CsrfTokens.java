package io.redismq.spring.endpoint;

import java.util.Optional;
import reactor.core.publisher.Mono;

/** Finds the CSRF token of the request in hand, if the application demands one. */
interface CsrfTokens {

    CsrfTokens NONE = new CsrfTokens() {};

    record Token(String header, String value) {}

    default Optional<Token> ofServletRequest() {
        return Optional.empty();
    }

    default Mono<Token> ofExchange() {
        return Mono.empty();
    }
}
