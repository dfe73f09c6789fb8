package io.redismq.spring.listener;

import java.util.List;

/** A bean that turns some kind of bean into listeners. They get the same property lookup and checks as any other. */
@FunctionalInterface
public interface ListenerEndpointSource {

    /** Called once, when every singleton exists. */
    List<ListenerEndpoint> endpoints();
}
