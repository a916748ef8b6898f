sigil_add_phase(emit sigilc_ir)
