package io.redismq.samples.benchmark;

import static java.util.Objects.requireNonNull;

import com.google.common.xml.XmlEscapers;
import io.redismq.samples.benchmark.Report.Row;
import java.util.List;
import java.util.Locale;

/** Draws ratios as bars, in mid-tones that read on a light page and on a dark one. */
final class Chart {

    private static final int TOP = 62;
    private static final int ROW_HEIGHT = 40;
    private static final int LEFT = 340;
    private static final int LONGEST_BAR = 350;

    private Chart() {}

    static String of(List<Row> rows, String setting) {
        double unit = LONGEST_BAR / rows.stream().mapToDouble(Row::score).reduce(1, Math::max);
        var bars = new StringBuilder();
        int y = TOP;
        for (Row row : rows) {
            Figure peer = requireNonNull(row.peer());
            long width = Math.round(row.score() * unit);
            bars.append(String.format(
                    Locale.ROOT,
                    """
            <g transform="translate(%d %d)">
              <text x="-12" y="14" text-anchor="end" font-weight="600">%s</text>
              <text x="-12" y="29" text-anchor="end" font-size="12">against %s</text>
              <rect y="5" width="%d" height="22" rx="3" fill="#dc4437"/>
              <text x="%d" y="21"><tspan font-weight="600">%.1f×</tspan><tspan dx="8" font-size="12">%s msg/s</tspan></text>
            </g>
            """,
                    LEFT,
                    y,
                    text(row.figure().name()),
                    text(peer.name() + (peer.acks() == Figure.Acks.NO ? " (no ack)" : "")),
                    width,
                    Math.max(width, Math.round(unit)) + 8,
                    row.score(),
                    Report.number(row.figure().value())));
            y += ROW_HEIGHT;
        }
        return String.format(Locale.ROOT, """
            <svg xmlns="http://www.w3.org/2000/svg" width="900" height="%1$d" viewBox="0 0 900 %1$d" role="img"
                 font-family="system-ui, sans-serif" font-size="14" fill="#737c89">
            <title>Throughput of redis-mq as a multiple of each peer's</title>
            <text x="10" y="22" font-size="17" font-weight="600">Throughput of redis-mq as a multiple of each peer's</text>
            <text x="10" y="42" font-size="12">%2$s. The dashed line is the peer.</text>
            %3$s<path d="M%4$d %5$dV%1$d" stroke="#8b949e" stroke-width="1.5" stroke-dasharray="4 3"/>
            </svg>
            """, y, text(setting), bars, LEFT + Math.round(unit), TOP);
    }

    private static String text(String text) {
        return XmlEscapers.xmlContentEscaper().escape(text);
    }
}
