// Made by scripts/make-coefficients.sh. Do not edit.
#pragma once

#include "numerics/math/grid.h"

namespace spirv_fix_f64 {

inline constexpr double kHalfRootPi = 0x1.c5bf891b4ef6bp-1;

// These heads have 12 bits.
inline constexpr double kLn2OnGridHead = 0x1.62ep-1;
inline constexpr double kLn2OnGridTail = 0x1.0bfbe8e7bcd5ep-15;
inline constexpr double kHalfLnTwoPiHead = 0x1.d68p-1;
inline constexpr double kHalfLnTwoPiTail = -0x1.c6f368296b2dbp-18;

// t^(4/3) for 1 <= t^4 <= 8. The relative error is under 2^-16.38.
inline constexpr float kCbrtSeed[] = {
    -0x1.61d612p-4F,
    0x1.9d46a4p-1F,
    0x1.3e3208p-2F,
    -0x1.0266bcp-5F,
};

// Below, P is the polynomial that follows. Taylor models have proved each bound on P, with
// these rounded terms.

// e^r = P(r) for |r| <= 0.3467.
// The absolute error is under 2^-58.00.
inline constexpr double kExpOnGridUpperTerms[] = {
    0x1.09f655f10d686p-49, 0x1.5555555555562p-3,  0x1.555555554f081p-5,  0x1.111111110db4dp-7,
    0x1.6c16c1880be58p-10, 0x1.a01a01b80fdp-13,   0x1.a0199181c799fp-16, 0x1.71dde74b2cb3dp-19,
    0x1.28b42cf24e65cp-22, 0x1.af7891a847204p-26,
};
inline constexpr Series kExpOnGridUpper = {kExpOnGridUpperTerms, 0x1.630552p-2, -0x1.630552p-2};
inline constexpr double kExpOnGridHeads[] = {
    0x1p0,
    0x1p0,
    0x1p-1,
};
inline constexpr double kExpOnGridRests[] = {
    -0x1.c6b2258bf0611p-59,
    -0x1.c69eeeba88369p-60,
};
inline constexpr GridSeries kExpOnGrid = {kExpOnGridHeads, kExpOnGridRests, kExpOnGridUpper,
                                          0x1p-13};

// erfc a = w e^(P(w - 7/4) - a^2) with w = 8 / (a + 5/2), for 0 <= a <= 27.25.
// The absolute error is under 2^-70.00.
inline constexpr double kErfcTailUpperTerms[] = {
    0x1.2c0aec8f0551bp-10, -0x1.afeb0c6c17216p-8,  -0x1.e102c2d9f0889p-9,  0x1.5c76cc08d122ap-14,
    0x1.44fd601f94707p-12, 0x1.56d46ce1551bp-17,   -0x1.ef27082a713efp-16, -0x1.bae25bcd498fbp-20,
    0x1.941b7f4ebed95p-19, 0x1.4894e796e6c1ap-23,  -0x1.51cbc46c89613p-22, -0x1.0aa8d06ca192ep-27,
    0x1.15449042117cp-25,  -0x1.e6d258828461ep-32, -0x1.ae0dc0a0d9572p-29, 0x1.79b1a6fbbeb5ap-33,
    0x1.3033909ffdae2p-32, -0x1.a8db73caef829p-36, -0x1.785612c65caaap-36, 0x1.1e1caae41ad8ep-39,
    0x1.72a491b3ad98dp-40, -0x1.7dd4c14816461p-44, -0x1.b0b761ebba9p-45,
};
inline constexpr Series kErfcTailUpper = {kErfcTailUpperTerms, 0x1.733342p0, -0x1.7b28eep0};
inline constexpr double kErfcTailHeads[] = {
    -0x1.f4p0,
    0x1.f8p-2,
    0x1.ap-5,
};
inline constexpr double kErfcTailRests[] = {
    -0x1.e1115c38556f6p-11,
    0x1.de97a6ab41675p-11,
};
inline constexpr GridSeries kErfcTail = {kErfcTailHeads, kErfcTailRests, kErfcTailUpper, 0x1p-13};

// normcdf(-a) = w e^(P(w - 5/4) - a^2/2) with w = 8 / (a + 7/2), for 0 <= a <= 38.5.
// The absolute error is under 2^-70.00.
inline constexpr double kNormalTailUpperTerms[] = {
    0x1.28fa2b20a2879p-11, -0x1.3b22b5feb6d2p-6,   -0x1.c38dacb9d17dp-7,   0x1.93c2ced8fd801p-11,
    0x1.2ebbc8f35c64dp-9,  0x1.afa0ac41b5ae8p-16,  -0x1.c8b1e1d06a599p-12, -0x1.c43f92d18b1ddp-17,
    0x1.6ebc2b0faa403p-14, 0x1.1fc417ce1fb52p-20,  -0x1.2aca0f9ff2a47p-16, 0x1.4ac3936a81d19p-21,
    0x1.d8a4613932f27p-19, -0x1.7546a1e6d70afp-22, -0x1.5cb9be9ef6c33p-21, 0x1.d99a8ba51ce1cp-24,
    0x1.cf3f3b7ffa0a2p-24, -0x1.b2fcbfaac520cp-26, -0x1.0a8516daaaf27p-26, 0x1.2238a4d2a5ef4p-28,
    0x1.e92d0e8868ddbp-30, -0x1.f73be676cbc85p-32, -0x1.0e1f5b4609207p-33, 0x1.96a8bfd523611p-36,
};
inline constexpr Series kNormalTailUpper = {kNormalTailUpperTerms, 0x1.0924a2p0, -0x1.0f3d02p0};
inline constexpr double kNormalTailHeads[] = {
    -0x1.268p1,
    0x1.6p-1,
    0x1.9p-4,
};
inline constexpr double kNormalTailRests[] = {
    -0x1.746293255a0c9p-10,
    -0x1.1cd0cf7243881p-10,
};
inline constexpr GridSeries kNormalTail = {kNormalTailHeads, kNormalTailRests, kNormalTailUpper,
                                           0x1p-13};

// erfinv x = x P(log(1 - x^2) / 2 + 25/16) for |x| <= 1 - 2^-10.
// The absolute error is under 2^-70.00.
inline constexpr double kErfinvCentreUpperTerms[] = {
    -0x1.eea25adf2971cp-10, 0x1.879c2a20b13e2p-9,   0x1.d1d1f7c9fc004p-12,  -0x1.6e8a53ca1a414p-14,
    -0x1.c6b4f88606cadp-15, -0x1.f36cee3ab60d8p-18, 0x1.1a9eafed00ee6p-19,  0x1.20f53f3ec3526p-20,
    0x1.dc3f49d3b8962p-24,  -0x1.c8a5a739202abp-25, -0x1.7236c96d56914p-26, -0x1.6ba7201a49abdp-30,
    0x1.6878a5f987198p-30,  0x1.d63cdbf064c44p-32,  0x1.6b1945cfa8401p-38,  -0x1.1acac957923c3p-35,
    -0x1.1e148eb07f2c2p-37, 0x1.7a1437650919fp-41,  0x1.99f84445ca98dp-41,  0x1.614fb9f816391p-44,
    -0x1.e27089e376067p-46, -0x1.97c515e4059acp-48,
};
inline constexpr Series kErfinvCentreUpper = {kErfinvCentreUpperTerms, 0x1.9p0, -0x1.8e9e1ap0};
inline constexpr double kErfinvCentreHeads[] = {
    0x1.a7p0,
    -0x1.ecp-2,
    -0x1.8p-6,
    0x1p-7,
};
inline constexpr double kErfinvCentreRests[] = {
    0x1.579f266ba179cp-10,
    0x1.3f93276102f03p-13,
    -0x1.6d866229d4e2fp-11,
};
inline constexpr GridSeries kErfinvCentre = {kErfinvCentreHeads, kErfinvCentreRests,
                                             kErfinvCentreUpper, 0x1p-13};

// erfinv x = s + s P(1/sqrt(s) - 13/32) with s^2 = -1 log(1 - x^2), from there on.
// The absolute error is under 2^-70.00.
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

// sqrt(2) erfinv x = x P(log(1 - x^2) / 2 + 25/16) for |x| <= 1 - 2^-10.
// The absolute error is under 2^-70.00.
inline constexpr double kNormcdfinvCentreUpperTerms[] = {
    0x1.2994fbb847163p-11,  0x1.14e8fc4284283p-8,   0x1.4962760290072p-11,  -0x1.032ee39eec931p-13,
    -0x1.4186be84beab5p-14, -0x1.6125ac9907ee7p-17, 0x1.8faf52b6a7a2ep-19,  0x1.98a5f81fa6041p-20,
    0x1.50c1f4a09d58p-23,   -0x1.42e5f3a3f514p-24,  -0x1.05c7e4fa9f5fep-25, -0x1.012431c88f357p-29,
    0x1.fdc88b5f73ad2p-30,  0x1.4c821f2fa4df1p-31,  0x1.00bfe3b39ee7fp-37,  -0x1.8fedb05bee98p-35,
    -0x1.949421f93ae15p-37, 0x1.0b579aa940a58p-40,  0x1.21e475a04ebfbp-40,  0x1.f3a866c371b16p-44,
    -0x1.5522e592c0315p-45, -0x1.20563af16d924p-47,
};
inline constexpr Series kNormcdfinvCentreUpper = {kNormcdfinvCentreUpperTerms, 0x1.9p0,
                                                  -0x1.8e9e1ap0};
inline constexpr double kNormcdfinvCentreHeads[] = {
    0x1.2b8p1,
    -0x1.5cp-1,
    -0x1.2p-5,
    0x1p-7,
};
inline constexpr double kNormcdfinvCentreRests[] = {
    -0x1.409cd2bffb69dp-10,
    0x1.b5ddf99c09ec1p-12,
    0x1.0c9b517f4468ep-10,
};
inline constexpr GridSeries kNormcdfinvCentre = {kNormcdfinvCentreHeads, kNormcdfinvCentreRests,
                                                 kNormcdfinvCentreUpper, 0x1p-13};

// sqrt(2) erfinv x = s + s P(1/sqrt(s) - 11/32) with s^2 = -2 log(1 - x^2), from there on.
// The absolute error is under 2^-70.00.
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
// The absolute error is under 2^-70.00.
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

// lgamma x = (x - 1/2) log x - x + log(2 pi) / 2 + P(1/x^2) / x from 13/4 on.
// The absolute error is under 2^-70.00.
inline constexpr double kStirlingTerms[] = {
    0x1.5555555555555p-4,  -0x1.6c16c16c0d81fp-9,  0x1.a01a0160ac921p-11, -0x1.3813565daa09fp-11,
    0x1.b942d0ac9cecbp-11, -0x1.f516499ea86c6p-10, 0x1.9660f394afd48p-8,  -0x1.92c8e4f2f6941p-6,
    0x1.84b4b4fc1145fp-4,  -0x1.16f38545271a3p-2,  0x1.94fd8d609b8aep-2,
};
inline constexpr Series kStirling = {kStirlingTerms, 0x1.83cf2cp-4};

// log(pi f / sin(pi f)) = P(f^2) for |f| <= 1/2.
// The absolute error is under 2^-70.00.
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
