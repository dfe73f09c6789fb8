package io.redismq.spring.properties;

import static io.redismq.spring.properties.RedisMqProperties.PREFIX;

import io.redismq.MqConfigurationException;
import io.redismq.spring.properties.KnownProperties.Known;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName.Form;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.core.env.Environment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** Refuses what Spring Boot would pass over in silence: misspelt names, durations without a unit, stray quotes. */
public final class PropertyCheck {

    private final KnownProperties known = new KnownProperties();
    private final Environment environment;
    private final Set<ConfigurationPropertyName> seen = new HashSet<>();
    private final List<MqConfigurationException> mistakes = new ArrayList<>();

    private PropertyCheck(Environment environment) {
        this.environment = environment;
    }

    /** @throws MqConfigurationException with every mistake found */
    public static void run(Environment environment) {
        var check = new PropertyCheck(environment);
        for (ConfigurationPropertySource source : ConfigurationPropertySources.get(environment)) {
            if (source instanceof IterableConfigurationPropertySource names) {
                names.forEach(name -> check.check(source, name));
            }
        }
        if (!check.mistakes.isEmpty()) {
            throw new MqConfigurationException(
                    check.mistakes.stream()
                            .map(MqConfigurationException::problem)
                            .collect(Collectors.joining("\n")),
                    check.mistakes.stream().map(MqConfigurationException::fix).collect(Collectors.joining("\n")));
        }
    }

    private void check(ConfigurationPropertySource source, ConfigurationPropertyName name) {
        boolean variable = source.getUnderlyingSource() instanceof SystemEnvironmentPropertySource;
        List<String> written = new ArrayList<>(IntStream.range(0, name.getNumberOfElements())
                .mapToObj(i -> name.getElement(i, Form.ORIGINAL))
                .toList());
        boolean splitPrefix =
                variable && written.size() > 2 && RelaxedNames.same(written.get(0) + written.get(1), PREFIX);
        if (splitPrefix) {
            written.remove(0);
            written.set(0, PREFIX);
        }
        if (written.size() < 2 || !RelaxedNames.same(written.get(0), PREFIX)) {
            return;
        }
        ConfigurationProperty property = source.getConfigurationProperty(name);
        if (property == null || !seen.add(name)) {
            return;
        }
        Optional<Known> match = splitPrefix ? underscored(written) : known.find(written);
        if (match.isPresent()) {
            checkValue(match.get(), written, property);
        } else if (!variable || isMeantForUs(written)) {
            refuse(property, "is not a property of redis-mq", advice(written, variable));
        }
    }

    /** Spring Boot also reads REDIS_MQ_SEND_MIN_REPLICAS, with an underscore for every dash, though not into maps. */
    private Optional<Known> underscored(List<String> written) {
        String name = String.join("-", written);
        return known.properties()
                .filter(candidate -> !candidate.isInMap()
                        && String.join("-", candidate.path()).equals(name))
                .findFirst();
    }

    /** Kubernetes sets variables such as REDISMQ_SERVICE_HOST for any service that happens to have our name. */
    private boolean isMeantForUs(List<String> written) {
        return known.find(written.subList(0, 2)).isPresent()
                || known.closest(written).isPresent();
    }

    private void checkValue(Known match, List<String> written, ConfigurationProperty property) {
        String value =
                environment.resolvePlaceholders(property.getValue().toString()).strip();
        if (match.type() == Duration.class && value.matches("0*[1-9]\\d*")) {
            refuse(
                    property,
                    "is " + value + ", with no unit",
                    "Write " + value + "s, " + value + "ms or " + value + "m.");
        } else if (value.matches("\"[^\"]*\"|'[^']*'")) {
            refuse(property, "has quotes as part of its value", "Remove them; a properties or env file keeps quotes.");
        } else if (match.isGroup() && !value.isEmpty()) {
            List<String> member = new ArrayList<>(written);
            member.add("");
            refuse(
                    property,
                    "is a group of settings, not a value",
                    "Set these under it: " + String.join(", ", known.beside(member)) + ".");
        }
    }

    private String advice(List<String> written, boolean variable) {
        List<String> meant = known.closest(written).map(List::of).orElseGet(() -> known.endingLike(written));
        if (meant.isEmpty()) {
            return "Remove it, or use one of: " + String.join(", ", known.beside(written)) + ".";
        }
        return meant.stream()
                .map(name -> variable ? name.replace("-", "").replace('.', '_').toUpperCase(Locale.ROOT) : name)
                .collect(Collectors.joining(" or ", "Did you mean ", "?"));
    }

    private void refuse(ConfigurationProperty property, String problem, String fix) {
        String origin = property.getOrigin() == null ? "" : " (" + property.getOrigin() + ")";
        mistakes.add(new MqConfigurationException("'" + property.getName() + "' " + problem + origin + ".", fix));
    }
}
