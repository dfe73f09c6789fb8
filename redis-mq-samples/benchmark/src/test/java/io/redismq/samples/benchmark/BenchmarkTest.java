package io.redismq.samples.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Document;
import tools.jackson.databind.json.JsonMapper;

class BenchmarkTest {

    private static final JsonMapper JSON = new JsonMapper();

    @Test
    void aSmallRunOfTheHeadlineSuitesGetsEveryMessageAndWritesItsResults(@TempDir Path output) throws Exception {
        assertThat(Benchmark.run(Benchmark.HEADLINE, true, output)).isTrue();

        List<String> csv = Files.readAllLines(output.resolve("results.csv"));
        assertThat(csv.subList(1, csv.size())).map(line -> line.split(",")[0]).containsAll(Benchmark.HEADLINE);
        assertThat(csv)
                .anyMatch(line ->
                        line.matches("list,\"list listener\",.*,\"tuned Spring container\",>= 10,(met|MISSED)"));
        Document chart = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(output.resolve("ratios.svg").toFile());
        assertThat(chart.getDocumentElement().getTextContent()).contains("list listener", "against key expiry events");
    }

    @Property(seed = "1", tries = 200)
    void aPayloadIsAReadingOfExactlyTheStatedSize(
            @ForAll @IntRange(max = 10_000_000) int id, @ForAll @IntRange(min = 60, max = 2000) int bytes) {
        String json = Reading.json(id, bytes);

        assertThat(json).hasSize(bytes);
        assertThat(JSON.readValue(json, Reading.class).id()).isEqualTo(id);
    }

    @Property(seed = "1", tries = 200)
    void aRunTakesWholeStepsUpToItsLimit(
            @ForAll @IntRange(min = 1, max = 16_000) int step, @ForAll @DoubleRange(max = 1e12) double wanted) {
        int count = new Bench.Size(step, 1_000_000).near(wanted);

        assertThat(count % step).isZero();
        assertThat(count).isBetween(step, 1_000_000);
        assertThat((double) count).isGreaterThanOrEqualTo(Math.min(wanted, 1_000_000 - step));
    }
}
