#pragma once

namespace sigil::sched {

/// A place in a circular list, or the head of one. `Tag` lets one object be in two lists.
template <class Tag>
struct Link {
  Link() = default;
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;

  bool empty() const { return next == this; }

  void insertAfter(Link& before) {
    Link* after = before.next;
    next = after;
    previous = &before;
    after->previous = this;
    before.next = this;
  }
  void insertBefore(Link& after) { insertAfter(*after.previous); }

  /// Does nothing to a link that is in no list.
  void unlink() {
    next->previous = previous;
    previous->next = next;
    next = this;
    previous = this;
  }

  /// For a head whose list is not empty.
  Link& takeFirst() {
    Link& first = *next;
    Link* second = first.next;
    first.next = &first;
    first.previous = &first;
    next = second;
    // A branch, so that the usual store does not wait for its address to be loaded.
    if (second == this) {
      previous = this;
      asm volatile("");
    } else {
      second->previous = this;
    }
    return first;
  }

  Link* next = this;
  Link* previous = this;
};

} // namespace sigil::sched
