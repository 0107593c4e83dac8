// A display and its border: the shared projection, or with SURFACE_MAPPED, a blend from it to the surface's own uv.
#include display_fragment.glsl

void main() {
    Effect e = effect();
#ifdef MIRRORED
    vec3 pixel = unmirrored / unmirrored.z;
#else
    vec3 pixel = vec3(gl_FragCoord.xy, 1.0);
#endif
    vec2 uv = picturePoint(e, pixel);
    float d = focusDistance(e, pixel), sigma = blurSigma(e, d);
#ifdef SURFACE_MAPPED
    // Coordinates are blended, not colours, so that there is never a second image or a second border.
    uv = mix(clamp(uv, -4.0, 5.0), mapping.xy, mapping.z);
#ifdef DEFOCUS
    sigma = length(vec2(sigma, 0.29 * widened(0.0, onGlass.z) * e.pictureSize.y / (2.0 * panelShape.y)));
#endif
    vec3 picture = withCrease(anisotropic(uv, sigma, mapping.w), mapping.z);
#else
    vec3 picture = blurred(levelsAround(max(sigma, leastSigma)), uv);
#endif
    vec4 panel = withBorder(picture * (insidePicture(e, uv, sigma) * e.gain * leafGain(e, d)));
    colour = vec4(panel.rgb, 1.0) * panel.a;
}
