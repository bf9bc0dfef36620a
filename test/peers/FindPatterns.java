import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Scanner;
import java.util.regex.Pattern;

/** Reads a line of texts and then a pattern on each line, in hex. Prints 1 for each text found. */
public class FindPatterns {
    static String decode(String hex) {
        return new String(HexFormat.of().parseHex(hex), StandardCharsets.UTF_8);
    }

    public static void main(String[] arguments) {
        Scanner input = new Scanner(System.in);
        List<String> texts =
                Arrays.stream(input.nextLine().split(" ")).map(FindPatterns::decode).toList();
        while (input.hasNextLine()) {
            Pattern pattern = Pattern.compile(decode(input.nextLine()));
            StringBuilder found = new StringBuilder();
            for (String text : texts) {
                found.append(pattern.matcher(text).find() ? '1' : '0');
            }
            System.out.println(found);
        }
    }
}
