package io.redismq.endpoint;

import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.security.autoconfigure.actuate.web.servlet.EndpointRequest;
import org.springframework.context.annotation.Bean;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.web.SecurityFilterChain;

/** Applications with Spring Security. */
final class Secured {

    private Secured() {}

    /** Spring Boot's own setup: every request needs a login, and every write a CSRF token. */
    @EnableAutoConfiguration
    static class ByDefault {}

    @EnableAutoConfiguration
    static class ForOperators {

        @Bean
        SecurityFilterChain operatorsOnly(HttpSecurity http) {
            return http.authorizeHttpRequests(requests -> requests.requestMatchers(EndpointRequest.to("redismq"))
                            .hasRole("OPS")
                            .anyRequest()
                            .authenticated())
                    .formLogin(Customizer.withDefaults())
                    .build();
        }

        @Bean
        Customizer<HttpSecurity> singlePageCsrf() {
            return http -> http.csrf(csrf -> csrf.spa());
        }
    }
}
