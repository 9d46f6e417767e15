// Picking and the selection's mask. Neither is counted.

#if PICK
alias Id = u32;
#else
alias Id = f32;
#endif

@fragment
fn fragment_main(in: Varyings) -> @location(0) Id {
    let alpha = base_color(in).a;
    cut_out(in, alpha);
#if BLENDED
    if alpha < 0.04 {
        discard;
    }
#endif
#if PICK
    return in.object + 1u;
#else
    return 1.0;
#endif
}
