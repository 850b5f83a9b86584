package dev.kiln.compiler.prove;

import dev.kiln.compiler.ir.Site;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The conditions of a proof. Those of a check in a branch that the host can predict count only in
 * the launches that take the branch.
 */
final class Conditions {
  private final Terms terms;
  private final Predicate<Term> testable;
  private final Predicate<Term> holds;

  /** By the tests that lead to them. */
  private final Map<Set<Truth>, Branch> branches = new LinkedHashMap<>();

  /** Its first term is 0 only in launches that are sure not to take it. */
  private record Branch(Term taken, Map<Term, Site> conditions, Set<Need> met) {}

  private Term ifTaken(Branch branch, Term condition) {
    return branch.taken().alwaysHolds() ? condition : terms.le(branch.taken(), condition);
  }

  Conditions(Terms terms, Predicate<Term> testable, Predicate<Term> holds) {
    this.holds = holds;
    this.terms = terms;
    this.testable = testable;
  }

  /** Adds what a need takes, if all of that can be tested and holds. */
  void require(Need need, Set<Truth> path, Site site) {
    Branch branch = branch(path);
    need.passes(
        term -> testable.test(term) && holds.test(ifTaken(branch, term)),
        branch.met(),
        term -> branch.conditions().putIfAbsent(term, site));
  }

  boolean isMet(Need need, Set<Truth> path) {
    return need.passes(term -> isRequired(term, path, true), branch(path).met(), term -> {});
  }

  /** Each condition, and the first check that needs it. */
  Map<Term, Site> all() {
    Map<Term, Site> all = new LinkedHashMap<>();
    branches.forEach(
        (path, branch) ->
            branch
                .conditions()
                .forEach(
                    (condition, site) -> {
                      if (!isRequired(condition, path, false)) {
                        all.putIfAbsent(ifTaken(branch, condition), site);
                      }
                    }));
    all.keySet().removeIf(Term::alwaysHolds);
    return all;
  }

  private Branch branch(Set<Truth> path) {
    return branches.computeIfAbsent(
        path,
        unused ->
            new Branch(
                path.stream().map(this::mayBe).reduce(terms.of(1), terms::min),
                new LinkedHashMap<>(),
                new HashSet<>()));
  }

  /** Whether a shorter path, or with {@code itself} this one too, already requires it. */
  private boolean isRequired(Term condition, Set<Truth> path, boolean itself) {
    for (Map.Entry<Set<Truth>, Branch> other : branches.entrySet()) {
      if (other.getValue().conditions().containsKey(condition)
          && path.containsAll(other.getKey())
          && (itself || other.getKey().size() < path.size())) {
        return true;
      }
    }
    return false;
  }

  /** A term that is 0 only if the test is sure to fail. */
  private Term mayBe(Truth test) {
    List<Term> needed = new ArrayList<>();
    if (!testable.test(test.term())
        || !test.need().passes(testable, new HashSet<>(), needed::add)) {
      return terms.of(1);
    }
    return needed.isEmpty()
        ? test.term()
        : terms.le(needed.stream().reduce(terms.of(1), terms::min), test.term());
  }
}
