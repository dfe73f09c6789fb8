package io.redismq.internal.engine;

import io.redismq.DeadLetterHandler;
import io.redismq.MqErrorHandler;
import java.util.List;

/** Who is told of failures and dead letters. */
public record Alerts(List<MqErrorHandler> errorHandlers, List<DeadLetterHandler> deadLetterHandlers) {}
