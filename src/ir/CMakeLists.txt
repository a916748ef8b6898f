sigil_add_phase(ir sigilc_check)
