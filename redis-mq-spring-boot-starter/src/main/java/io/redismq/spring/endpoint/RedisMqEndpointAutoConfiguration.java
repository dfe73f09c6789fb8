package io.redismq.spring.endpoint;

import io.redismq.MqListenerRegistry;
import io.redismq.RedisMqAdmin;
import io.redismq.spring.autoconfigure.RedisMqAutoConfiguration;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.aot.hint.annotation.RegisterReflectionForBinding;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.actuate.autoconfigure.endpoint.expose.EndpointExposure;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.EndpointAccessResolver;
import org.springframework.boot.actuate.endpoint.EndpointId;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.security.web.csrf.CsrfToken;

/** Adds the {@code redismq} endpoint and its dashboard to a web application that exposes it. */
@AutoConfiguration(after = RedisMqAutoConfiguration.class)
@ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
@ConditionalOnWebApplication
@ConditionalOnBean(RedisMqAdmin.class)
@ConditionalOnAvailableEndpoint(endpoint = RedisMqEndpoint.class, exposure = EndpointExposure.WEB)
@EnableConfigurationProperties(RedisMqEndpointProperties.class)
@ImportRuntimeHints(RedisMqEndpointAutoConfiguration.AssetHints.class)
@RegisterReflectionForBinding({
    Bodies.Overview.class,
    Bodies.Detail.class,
    Bodies.Messages.class,
    Bodies.Changed.class,
    Bodies.Problem.class
})
public final class RedisMqEndpointAutoConfiguration {

    @Bean
    @ConditionalOnMissingBean
    RedisMqEndpoint redisMqEndpoint(
            RedisMqAdmin admin,
            MqListenerRegistry listeners,
            RedisMqEndpointProperties properties,
            EndpointAccessResolver access) {
        boolean writable = access.accessFor(EndpointId.of(RedisMqEndpoint.ID), Access.READ_ONLY) == Access.UNRESTRICTED;
        return new RedisMqEndpoint(admin, new Statuses(admin, listeners, writable), properties);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    static class Servlet {

        @Bean
        ServletDashboard redisMqDashboard(ObjectProvider<CsrfTokens> tokens) {
            return new ServletDashboard(tokens.getIfAvailable(() -> CsrfTokens.NONE));
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
    static class Reactive {

        @Bean
        ReactiveDashboard redisMqDashboard(ObjectProvider<CsrfTokens> tokens) {
            return new ReactiveDashboard(tokens.getIfAvailable(() -> CsrfTokens.NONE));
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(CsrfToken.class)
    static class Secured {

        @Bean
        CsrfTokens redisMqCsrfTokens() {
            return new SpringSecurityTokens();
        }
    }

    static final class AssetHints implements RuntimeHintsRegistrar {

        @Override
        public void registerHints(RuntimeHints hints, @Nullable ClassLoader classLoader) {
            hints.resources().registerPattern(Assets.FOLDER + "*");
        }
    }
}
