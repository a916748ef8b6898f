sigil_add_phase(base)
