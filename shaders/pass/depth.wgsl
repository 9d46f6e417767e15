// `shadow` and `depth`. Opaque commands have no fragment stage at all.

#if MATERIAL
@fragment
fn fragment_main(in: Varyings) {
    let alpha = base_color(in).a;
    cut_out(in, alpha);
#if BLENDED || TRANSMISSION
    // A volumetric shadow covers a share of the texels, which the filter averages into a partial shadow.
    var opacity = 1.0;
#if BLENDED
    opacity = alpha;
#endif
#if TRANSMISSION
    opacity *= 1.0 - 0.75 * factor_transmission(in) * texture_transmission(in).r;
#endif
    if opacity < dither(in.clip.xy) {
        discard;
    }
#endif
}
#endif
