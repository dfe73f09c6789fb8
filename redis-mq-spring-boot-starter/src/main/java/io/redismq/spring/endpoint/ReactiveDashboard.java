package io.redismq.spring.endpoint;

import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.EndpointWebExtension;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Serves the dashboard on WebFlux, where reading the jar must stay off the event loop. */
@EndpointWebExtension(endpoint = RedisMqEndpoint.class)
record ReactiveDashboard(CsrfTokens tokens) {

    @ReadOperation(produces = "*/*")
    public Mono<WebEndpointResponse<byte[]>> file(@Selector String name) {
        return name.equals(Assets.PAGE)
                ? tokens.ofExchange()
                        .singleOptional()
                        .publishOn(Schedulers.boundedElastic())
                        .map(Assets::page)
                : Mono.fromSupplier(() -> Assets.file(name)).subscribeOn(Schedulers.boundedElastic());
    }
}
