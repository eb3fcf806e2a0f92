// Made by scripts/make-coefficients.sh. Do not edit.
#pragma once

#include "numerics/math/grid.h"

namespace spirv_fix_f64 {

inline constexpr double kHalfRootPi = 0x1.c5bf891b4ef6bp-1;

// These heads have 15 and 12 bits.
inline constexpr double kLn2OnGridHead = 0x1.62e4p-1;
inline constexpr double kLn2OnGridTail = 0x1.7f7d1cf79abcap-20;
inline constexpr double kStirlingConstantHead = 0x1.adp-2;
inline constexpr double kStirlingConstantTail = -0x1.c6f368296b2dbp-18;

// t^(4/3) for 1 <= t^4 <= 8. The relative error is under 2^-20.23.
inline constexpr float kCbrtSeed[] = {
    -0x1.d89c04p-5F, 0x1.6f588ep-1F, 0x1.a8af08p-2F, -0x1.5a3214p-4F, 0x1.47f576p-7F,
};

// Below, P is the polynomial that follows. Taylor models have proved each bound on P, with
// these rounded terms.

// e^r = P(r) for |r| <= 0.3484.
// The absolute error is under 2^-58.01.
inline constexpr double kExpOnGridUpperTerms[] = {
    0x1.174cf7a1c5851p-49, 0x1.5555555555563p-3,  0x1.555555554ec7bp-5,  0x1.111111110d927p-7,
    0x1.6c16c188e1321p-10, 0x1.a01a01b8c69aep-13, 0x1.a0198f4a3135cp-16, 0x1.71dde5a6d221p-19,
    0x1.28b6370bb8dbep-22, 0x1.af7b49a7ae497p-26,
};
inline constexpr Series kExpOnGridUpper = {kExpOnGridUpperTerms, 0x1.64c2f8p-2, -0x1.64c2f8p-2};
inline constexpr double kExpOnGridHeads[] = {
    0x1p0,
    0x1p0,
    0x1p-1,
};
inline constexpr double kExpOnGridRests[] = {
    -0x1.e231acfdb32a9p-59,
    -0x1.e21d196fc04b4p-60,
};
inline constexpr GridSeries kExpOnGrid = {kExpOnGridHeads, kExpOnGridRests, kExpOnGridUpper,
                                          0x1p-15};

// erfc a = w e^(P(w - 9/32) - a^2) with w = 1 / (a + 1.875), for 0 <= a <= 27.25.
// The absolute error is under 2^-58.03.
inline constexpr double kErfcAreaUpperTerms[] = {
    -0x1.3257921aee62ap-10, 0x1.7af3ed95de903p-3,  -0x1.54d13df4e14fbp1,  -0x1.8b71ce41b6e5bp-3,
    0x1.c764671a62e7bp2,    -0x1.a721c76ee9bfep1,  -0x1.61fcb22164a27p4,  0x1.fc78d0ae16aa7p4,
    0x1.aabb65f485df5p5,    -0x1.7637f56fdce59p7,  0x1.823fd1ce6f948p3,   0x1.7a0a5b84a83fap9,
    -0x1.12c86c09463c2p10,  -0x1.7faab6db8cb95p10, 0x1.abc65b41b1b74p12,  -0x1.173fc78ba193dp12,
    -0x1.3aa7c2232e009p14,  0x1.90395a4bd6a73p15,  -0x1.6bf5e52ae6c7bp13, -0x1.5c970b5035384p17,
    0x1.778e9abfd5afbp18,   0x1.2a0bb16572702p15,  -0x1.82f33306b3b47p20, 0x1.bf98af95e1078p20,
    0x1.314e90bb2c9d6p21,   -0x1.25fe580648249p22,
};
inline constexpr Series kErfcAreaUpper = {kErfcAreaUpperTerms, 0x1.022226p-2, -0x1.f9aeb8p-3};
inline constexpr double kErfcAreaHeads[] = {
    0x1.8p-5,
    0x1.358p1,
};
inline constexpr double kErfcAreaRests[] = {
    -0x1.66bca12e7d076p-10,
};
inline constexpr GridSeries kErfcArea = {kErfcAreaHeads, kErfcAreaRests, kErfcAreaUpper, 0x1p-13};

// normcdf(-a) = w e^(P(w - 13/64) - a^2/2) with w = 1 / (a + 2.625), for 0 <= a <= 38.5.
// The absolute error is under 2^-58.65.
inline constexpr double kNormalAreaUpperTerms[] = {
    0x1.4f3b5b445de58p-10, 0x1.9fb8906ddffe5p-3,  -0x1.d3d29e386facdp2,  0x1.c857e6193ea2dp-2,
    0x1.2cc48cce4adbdp5,   -0x1.16910bb664dffp5,  -0x1.ad4ea0fbd6f16p7,  0x1.0bdb56ac0f6b9p9,
    0x1.977110d2961b3p9,   -0x1.5a17edd8f2807p12, 0x1.b3734289e42dp11,   0x1.28af8463df451p15,
    -0x1.9a9c37ce89177p16, -0x1.4e6807cca4e8cp16, 0x1.f9962c01da68ap19,  -0x1.95ef38eb12954p20,
    -0x1.03a387f2f7905p22, 0x1.5e7cdc722752dp24,  -0x1.782e9b548c832p24, -0x1.997c096a3b59cp26,
    0x1.bdf86b22e1249p28,  -0x1.a9d5a98a0faf3p28, -0x1.18ee1d51749c5p31, 0x1.fa3626fad2efp32,
    -0x1.013f9bb3a2ac5p31, -0x1.062bb0461b4f3p35, 0x1.761982b14ab8bp35,
};
inline constexpr Series kNormalAreaUpper = {kNormalAreaUpperTerms, 0x1.6c30cap-3, -0x1.6e3362p-3};
inline constexpr double kNormalAreaHeads[] = {
    -0x1.3p-2,
    0x1.ad8p1,
};
inline constexpr double kNormalAreaRests[] = {
    0x1.3bcef57674e3dp-10,
};
inline constexpr GridSeries kNormalArea = {kNormalAreaHeads, kNormalAreaRests, kNormalAreaUpper,
                                           0x1p-13};

// (1 - e)^(-1/8) = 1 + e P(e) for |e| <= 0.00099.
// The absolute error is under 2^-47.74.
inline constexpr double kEighthRootTerms[] = {
    0x1.ffffffffffeeap-4,
    0x1.1fffffffffdafp-4,
    0x1.980010e4170acp-5,
    0x1.3ec01208de125p-5,
};
inline constexpr Series kEighthRoot = {kEighthRootTerms, 0x1.0385c6p-10, -0x1.0385c6p-10};

// erfinv x = x P((1 - x^2)^(-1/8) - 51/32) for |x| <= 1 - 2^-10.
// The absolute error is under 2^-58.73.
inline constexpr double kErfinvCentreUpperTerms[] = {
    0x1.54c59b379d407p-10, -0x1.6a947a14198eep-8, -0x1.ecf383d39b8fep-4, 0x1.49dc5ba2ced71p-3,
    -0x1.1168020240c66p-3, 0x1.16d0bc00bed1p-4,   0x1.966286da54d4fp-10, -0x1.9711581416a47p-5,
    0x1.0b62193b745ep-4,   -0x1.a93aff9f5a24bp-5, 0x1.73c31d0e2c34ap-6,  0x1.cb90952542c5p-8,
    -0x1.a73ad02a555aep-6, 0x1.e566ef03856b8p-6,  -0x1.59412c38137abp-6, 0x1.a2cf680d858a3p-8,
    0x1.e877f86776befp-8,  -0x1.bfbfd2830fd48p-7, 0x1.6b1024d14147ap-7,  -0x1.13edad932676cp-7,
    0x1.e457122728e06p-8,  0x1.1e2f86d9beeb3p-8,  -0x1.240d3d79890dp-6,  0x1.21b99459a325fp-7,
    0x1.cf5d3bedb813bp-8,  -0x1.6eb67205bbfd5p-8,
};
inline constexpr Series kErfinvCentreUpper = {kErfinvCentreUpperTerms, 0x1.2cc63ep-1, -0x1.3p-1};
inline constexpr double kErfinvCentreHeads[] = {
    0x1.ccp0,
    0x1.2ap0,
    -0x1.16p-1,
    0x1.cp-3,
};
inline constexpr double kErfinvCentreRests[] = {
    -0x1.2b6f75f18a52fp-11,
    0x1.9de6ab61388b7p-10,
    0x1.e06c190946116p-11,
};
inline constexpr GridSeries kErfinvCentre = {kErfinvCentreHeads, kErfinvCentreRests,
                                             kErfinvCentreUpper, 0x1p-12};

// erfinv x = s + s P(1/sqrt(s) - 13/32) with s^2 = -1 log(1 - x^2), from there on.
// The absolute error is under 2^-57.00.
inline constexpr double kErfinvTailTerms[] = {
    -0x1.794335c44e8d1p-6, -0x1.486fb004203f3p-3, -0x1.124c8df036cebp-2, 0x1.5c258f69ea2f9p-2,
    0x1.0fcd8b8397d57p0,   -0x1.6ad2ec740c8aap-6, -0x1.39efcdf1c762cp0,  -0x1.82194f0e7110fp-1,
    0x1.6b7af96d89fcdp-1,  0x1.47fd3d29b80cdp1,   -0x1.43debc6e10d16p-1, -0x1.5799be5976a23p4,
    -0x1.608e35380c073p8,  -0x1.277de594cbcd6p12, -0x1.6b9d73c356205p15, -0x1.a33c06ab2bd4ap18,
    -0x1.a04f2f4f063dap21, -0x1.dbd7763991c2ep20, 0x1.2fa80cc22241bp28,  0x1.1fad44bd9551ap31,
    -0x1.03e82bc1f3952p33, -0x1.39e322e9cbc3cp37, -0x1.ec73706a07f6cp35, 0x1.990192baf6c16p42,
    0x1.b481ab8382198p43,  -0x1.84afd21325b03p47, -0x1.391f96fef255cp49, 0x1.1f0ce6fc26e1bp52,
    0x1.1cc211f92356ep54,  -0x1.501aee3591e9cp56, -0x1.7700f142fda29p58, 0x1.376bfe1c98c18p60,
    0x1.7136f8bed728cp62,  -0x1.c0c925650d001p63, -0x1.0edaafb61d361p66, 0x1.e5fa665d49064p66,
    0x1.201a785d08b5bp69,  -0x1.7449c610cfb08p69, -0x1.a3d8d90949a35p71, 0x1.67b6cd385941ap71,
    0x1.763b23d969adfp73,  -0x1.497adeebc345dp72, -0x1.32ad2f389ebccp74,
};
inline constexpr Series kErfinvTail = {kErfinvTailTerms, 0x1.cfe432p-3, -0x1.b7dd2ep-3};

// sqrt(2) erfinv x = x P((1 - x^2)^(-1/8) - 51/32) for |x| <= 1 - 2^-10.
// The absolute error is under 2^-58.35.
inline constexpr double kNormcdfinvCentreUpperTerms[] = {
    -0x1.5569c9e7b8163p-10, -0x1.0061fd16abbd4p-7, -0x1.5c91b451e8156p-3, 0x1.d27e5b355d42p-3,
    -0x1.82a7a591b8a3p-3,   0x1.8a4df2206a345p-4,  0x1.1f5b84f481acdp-9,  -0x1.1fd72243b0b3cp-4,
    0x1.7a230ec7ab5aep-4,   -0x1.2caeefa0ffaa5p-4, 0x1.06e023c528c8ep-5,  0x1.44f61c4d38b94p-7,
    -0x1.2b44c42bf06a2p-5,  0x1.573b29bc7b8bdp-5,  -0x1.e843828e992eep-6, 0x1.2824bdaf177eep-7,
    0x1.5966448e16089p-7,   -0x1.3c9b4833f14d6p-6, 0x1.00b96f328ff4bp-6,  -0x1.8638c324c3d97p-7,
    0x1.567aed52f4d48p-7,   0x1.94ba45ee8e616p-8,  -0x1.9d06043f81b11p-6, 0x1.99bba00f58a67p-7,
    0x1.47a5e1079696ap-7,   -0x1.034e15d978833p-7,
};
inline constexpr Series kNormcdfinvCentreUpper = {kNormcdfinvCentreUpperTerms, 0x1.2cc63ep-1,
                                                  -0x1.3p-1};
inline constexpr double kNormcdfinvCentreHeads[] = {
    0x1.45p1,
    0x1.a6p0,
    -0x1.88p-1,
    0x1.4p-2,
};
inline constexpr double kNormcdfinvCentreRests[] = {
    0x1.536c728ea5e5dp-10,
    0x1.dc40ffedd0ecap-16,
    -0x1.f39563f28a3bfp-11,
};
inline constexpr GridSeries kNormcdfinvCentre = {kNormcdfinvCentreHeads, kNormcdfinvCentreRests,
                                                 kNormcdfinvCentreUpper, 0x1p-12};

// sqrt(2) erfinv x = s + s P(1/sqrt(s) - 11/32) with s^2 = -2 log(1 - x^2), from there on.
// The absolute error is under 2^-57.32.
inline constexpr double kNormcdfinvTailTerms[] = {
    -0x1.7ff6e5c2fc237p-6, -0x1.89e06d6ff651p-3,  -0x1.801b33c4a8099p-2, 0x1.2e0aca99440b2p-1,
    0x1.0fb34efbaa415p1,   -0x1.8eca2a8263ffap-4, -0x1.c0c7ab552c6dbp1,  -0x1.3e33f419609bbp1,
    0x1.8957decd8835dp1,   0x1.8239a16f3ba1p3,    -0x1.fd5b38fe06502p2,  -0x1.d599fecb1b7d1p7,
    -0x1.0db97457a266ap12, -0x1.f257c36334429p15, -0x1.69ef1cf745fd1p19, -0x1.cff2c3101ee64p22,
    -0x1.7fcc9e7d0d39ep25, 0x1.116079d42407cp28,  0x1.1b91e5a4a9f91p33,  0x1.5d6b39e5b29c1p35,
    -0x1.063dcee282e0cp39, -0x1.6335f48fa374ap42, 0x1.dda8a55183e18p43,  0x1.6f31b9301bbdfp48,
    0x1.c62de7869a01bp43,  -0x1.0adf5a6bee031p54, -0x1.813c0b8485fbdp54, 0x1.2867a1e1d15aap59,
    0x1.54fda0e5dd49cp60,  -0x1.01d845c7f7e25p64, -0x1.6ee3e6f96562cp65, 0x1.5f2917ceb5ab2p68,
    0x1.1738302b17723p70,  -0x1.700001f222c3ap72, -0x1.354b3fb270499p74, 0x1.1ecb61f36a04fp76,
    0x1.eb79dee14ab79p77,  -0x1.3915ac61f139fp79, -0x1.0a71a03c7599fp81, 0x1.ab0cc972c44bfp81,
    0x1.61ab1e96d450cp83,  -0x1.11b8996203791p83, -0x1.b1b4c0e0d98bep84,
};
inline constexpr Series kNormcdfinvTail = {kNormcdfinvTailTerms, 0x1.81b5dep-3, -0x1.764114p-3};

// lgamma x = (x - 1) (x - 2) P(x - 2) for 3/4 <= x <= 13/4.
// The absolute error is under 2^-58.43.
inline constexpr double kLgammaUpperTerms[] = {
    0x1.1e5d214e890fap-10,  -0x1.145121f97a695p-9,  0x1.dfebcf9519d64p-11, -0x1.a96a4026a955cp-12,
    0x1.7ed73235373f1p-13,  -0x1.5c86b268378c1p-14, 0x1.402f4311d9fcdp-15, -0x1.2850c809de936p-16,
    0x1.13df9cfebc81ep-17,  -0x1.02275115aa98p-18,  0x1.e5e8cd914f43dp-20, -0x1.caf43d64c422dp-21,
    0x1.ab37bda52f26bp-22,  -0x1.90dc859f5e78fp-23, 0x1.bc8e28f9c883p-24,  -0x1.c96813424a519p-25,
    0x1.901d12032473dp-30,  0x1.2e4a265cd333ap-28,  0x1.db88efc6b7df7p-26, -0x1.3b6bf48c84dcbp-26,
    -0x1.49f9524b81a8fp-26, 0x1.bf21bcca75ce2p-27,  0x1.d34a038c3c91ap-27, -0x1.28689cbe7508ap-27,
    -0x1.ae40a698e33dcp-28, 0x1.0794e3d77b112p-28,  0x1.1c923f0df024p-29,  -0x1.4e89f77bece1fp-30,
    -0x1.c60a690007cfap-32, 0x1.020e98f3a3a9cp-32,  0x1.6df13902638d5p-35, -0x1.9004bc83c104dp-36,
};
inline constexpr Series kLgammaUpper = {kLgammaUpperTerms, 0x1.4p0, -0x1.4p0};
inline constexpr double kLgammaHeads[] = {
    0x1.bp-2, -0x1.ap-4, 0x1p-5, -0x1.8p-7, 0x1p-8,
};
inline constexpr double kLgammaRests[] = {
    0x1.dcc0e41279c24p-11,
    0x1.466bd857bd85ep-10,
    0x1.c193be526ad8fp-10,
    -0x1.5ce223a9cf027p-11,
};
inline constexpr GridSeries kLgamma = {kLgammaHeads, kLgammaRests, kLgammaUpper, 0x1p-8};

// 1 / tgamma x = P(x - 3/2) for 1 <= x <= 2.
// The absolute error is under 2^-60.43.
inline constexpr double kInverseGammaUpperTerms[] = {
    0x1.696638fedd073p-11,  0x1.669be41a9388dp-3,   0x1.a18540be3364bp-5,  -0x1.5955cc3971e02p-5,
    0x1.b16203e548a71p-8,   0x1.15f7f0605918p-9,    -0x1.232bd852e749p-10, 0x1.3f84607e32d73p-13,
    0x1.a96374f2a2989p-16,  -0x1.d24ce8544922ap-17, 0x1.2172c0a0b58b6p-19, 0x1.f2d1ffa705fd8p-25,
    -0x1.82a498888964fp-24, 0x1.20d9fdfbd2eb4p-26,
};
inline constexpr Series kInverseGammaUpper = {kInverseGammaUpperTerms, 0x1p-1, -0x1p-1};
inline constexpr double kInverseGammaHeads[] = {
    0x1.21p0,
    -0x1.6p-5,
    -0x1.0ep-1,
};
inline constexpr double kInverseGammaRests[] = {
    -0x1.1457deb24976fp-11,
    0x1.d6584df4f6995p-10,
};
inline constexpr GridSeries kInverseGamma = {kInverseGammaHeads, kInverseGammaRests,
                                             kInverseGammaUpper, 0x1p-13};

// lgamma x = (x - 1/2) log x - x + log(2 pi) / 2 + P(1/x^2) / x from 13/4 on.
// The absolute error is under 2^-56.83.
inline constexpr double kStirlingTerms[] = {
    0x1.5555555555555p-4,  -0x1.6c16c16c0d81fp-9,  0x1.a01a0160ac921p-11, -0x1.3813565daa09fp-11,
    0x1.b942d0ac9cecbp-11, -0x1.f516499ea86c6p-10, 0x1.9660f394afd48p-8,  -0x1.92c8e4f2f6941p-6,
    0x1.84b4b4fc1145fp-4,  -0x1.16f38545271a3p-2,  0x1.94fd8d609b8aep-2,
};
inline constexpr Series kStirling = {kStirlingTerms, 0x1.83cf2cp-4};

// log(pi f / sin(pi f)) = P(f^2) for |f| <= 1/2.
// The absolute error is under 2^-59.23.
inline constexpr double kLogCosecantUpperTerms[] = {
    -0x1.d9baa702f3955p-10, 0x1.5b40cb0f218e2p-2,  0x1.010b36e75b088p-2, 0x1.9a01d38fb1b35p-3,
    0x1.556c523645a4fp-3,   0x1.247ebd82f8379p-3,  0x1.0114aa4d2fca2p-3, 0x1.b5964b66e357cp-4,
    0x1.ff42569b34da5p-4,   -0x1.4ec16cbfec891p-7, 0x1.73018a5396159p-2, -0x1.9e263a70429efp-2,
    0x1.fdb4eab1797ffp-2,
};
inline constexpr Series kLogCosecantUpper = {kLogCosecantUpperTerms, 0x1p-2};
inline constexpr double kLogCosecantHeads[] = {
    0,
    0x1.a5p0,
    0x1.16p-1,
};
inline constexpr double kLogCosecantRests[] = {
    0x1.00044d3b6ea82p-60,
    0x1.a6625307cc2a8p-12,
};
inline constexpr GridSeries kLogCosecant = {kLogCosecantHeads, kLogCosecantRests, kLogCosecantUpper,
                                            0x1p-13};

}  // namespace spirv_fix_f64
