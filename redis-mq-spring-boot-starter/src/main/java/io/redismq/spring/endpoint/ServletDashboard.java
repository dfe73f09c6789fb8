package io.redismq.spring.endpoint;

import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.EndpointWebExtension;

/** Serves the dashboard on Spring MVC. */
@EndpointWebExtension(endpoint = RedisMqEndpoint.class)
record ServletDashboard(CsrfTokens tokens) {

    @ReadOperation(produces = "*/*")
    public WebEndpointResponse<byte[]> file(@Selector String name) {
        return name.equals(Assets.PAGE) ? Assets.page(tokens.ofServletRequest()) : Assets.file(name);
    }
}
