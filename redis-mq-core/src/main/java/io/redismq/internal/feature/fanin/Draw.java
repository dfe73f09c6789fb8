package io.redismq.internal.feature.fanin;

import io.redismq.internal.spi.Demand;
import io.redismq.internal.spi.Fetched;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Divides one demand among the branches that may have messages. */
interface Draw {

    /** The branches come in their declared order, and there is at least one. */
    CompletableFuture<List<Fetched>> from(List<Branch> ready, Demand demand);
}
